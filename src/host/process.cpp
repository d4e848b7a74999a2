#include "linkdoctor/host/process.h"

#include <array>
#include <mutex>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"

namespace linkdoctor {
namespace {

namespace fs = llvm::sys::fs;

llvm::Expected<llvm::sys::ProcessInfo> start(const Invocation& invocation, llvm::StringRef log) {
  std::vector<std::string> settings;
  settings.reserve(invocation.environment.size());
  for (const auto& [name, value] : invocation.environment)
    settings.push_back(message("{0}={1}", name, value));
  const std::vector<llvm::StringRef> words(invocation.words.begin(), invocation.words.end());
  const std::vector<llvm::StringRef> environment(settings.begin(), settings.end());
  const std::array<std::optional<llvm::StringRef>, 3> redirects{llvm::StringRef(), log, log};

  // LLVM cannot give a child a folder of its own, so this process steps there while it spawns.
  // Other threads are unaffected, since they use absolute paths only.
  static std::mutex currentFolder;
  const std::lock_guard lock(currentFolder);
  llvm::SmallString<256> home;
  std::error_code error = fs::current_path(home);
  if (!error) error = fs::set_current_path(invocation.directory);
  if (error) return failure("cannot enter {0}: {1}", invocation.directory, error.message());
  std::string problem;
  bool failed = false;
  const llvm::sys::ProcessInfo child =
      llvm::sys::ExecuteNoWait(words.front(), words, environment, redirects, 0, &problem, &failed);
  error = fs::set_current_path(home);
  if (failed || error)
    return failure("cannot run {0}: {1}", words.front(), failed ? problem : error.message());
  return child;
}

}  // namespace

Environment environmentFrom(const char* const* entries) {
  Environment environment;
  for (; *entries != nullptr; ++entries) {
    const auto [name, value] = llvm::StringRef(*entries).split('=');
    environment.emplace(name, value);
  }
  return environment;
}

std::string valueOf(const Environment& environment, llvm::StringRef name) {
  const auto found = environment.find(std::string_view(name));
  return found == environment.end() ? "" : found->second;
}

std::optional<std::string> findProgram(llvm::StringRef name, const std::vector<std::string>& folders) {
  for (const std::string& folder : folders)
    if (std::string path = pathIn(folder, name); fs::can_execute(path)) return path;
  return std::nullopt;
}

llvm::Expected<Completion> runProgram(const Invocation& invocation) {
  llvm::SmallString<128> log;
  if (const std::error_code error = fs::createTemporaryFile("linkdoctor", "log", log))
    return failure("cannot create a temporary file: {0}", error.message());
  const llvm::FileRemover remover(log);
  auto child = start(invocation, log);
  if (!child) return child.takeError();
  std::string problem;
  const auto limit = invocation.secondsAllowed != 0 ? std::optional(invocation.secondsAllowed) : std::nullopt;
  const int status = llvm::sys::Wait(*child, limit, &problem).ReturnCode;
  if (status < 0) return failure("{0} did not finish: {1}", invocation.words.front(), problem);
  const auto output = llvm::MemoryBuffer::getFile(log);
  if (!output) return failure("{0}: {1}", log, output.getError().message());
  return Completion{status, (*output)->getBuffer().str()};
}

llvm::Expected<TemporaryFolder> TemporaryFolder::create() {
  llvm::SmallString<128> path;
  if (const std::error_code error = fs::createUniqueDirectory("linkdoctor", path))
    return failure("cannot create a temporary folder: {0}", error.message());
  return TemporaryFolder(realPath(path));
}

TemporaryFolder::~TemporaryFolder() {
  if (!path_.empty()) std::ignore = fs::remove_directories(path_);
}

}  // namespace linkdoctor
