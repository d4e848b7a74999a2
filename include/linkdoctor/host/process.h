#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace linkdoctor {

using Environment = std::map<std::string, std::string, std::less<>>;

/// From `main`'s third argument.
Environment environmentFrom(const char* const* entries);

/// The value of a variable; empty if it is unset.
std::string valueOf(const Environment& environment, llvm::StringRef name);

/// The first executable file called `name` in one of `folders`.
std::optional<std::string> findProgram(llvm::StringRef name, const std::vector<std::string>& folders);

struct Invocation {
  std::vector<std::string> words;  ///< The first is the program's path.
  std::string directory;
  Environment environment;
  unsigned secondsAllowed = 0;  ///< 0 sets no limit.
};

struct Completion {
  int status = 0;
  std::string output;  ///< Standard output and standard error together.
};

/// Runs a program, without a shell and without input. Fails only if it could not run or finish.
llvm::Expected<Completion> runProgram(const Invocation& invocation);

/// A new folder that is removed with all its contents.
class TemporaryFolder {
 public:
  static llvm::Expected<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder&& other) noexcept { path_.swap(other.path_); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(TemporaryFolder&&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  explicit TemporaryFolder(std::string path) : path_(std::move(path)) {}
  std::string path_;
};

}  // namespace linkdoctor
