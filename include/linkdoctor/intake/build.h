#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include "linkdoctor/command/command.h"

namespace linkdoctor {

struct Location {
  std::string file;
  unsigned line = 1;
  unsigned column = 1;
};

struct LinkStep {
  Command command;
  std::string target;  ///< The build system's name for it, where that is known.
  std::optional<Location> location;
  std::string unreadable;  ///< Why its words cannot be known, if they cannot.
  /// Absolute paths that commands before it in the same script may write.
  std::vector<std::string> madeBefore;
  /// CMake drops repeated archives from this line if its linker needs none (policy CMP0156).
  bool mayBeDeduplicated = false;
};

/// The files that a build makes. Paths are absolute and tidy. Safe to use from several threads.
class Products {
 public:
  Products() = default;
  Products(const Products&) = delete;
  Products& operator=(const Products&) = delete;
  virtual ~Products() = default;

  /// Whether the build has yet to make, or to remake, this file.
  virtual bool isDue(llvm::StringRef path) const = 0;
  virtual std::vector<std::string> all() const = 0;
  /// The files that go into making this one.
  virtual std::vector<std::string> ingredientsOf(llvm::StringRef path) const = 0;
};

struct Build {
  std::vector<LinkStep> steps;
  std::unique_ptr<Products> products;  ///< Null for mere commands.
};

/// Reads a Ninja file, a build folder, a file of commands, or "-" for commands on standard input.
/// Fails, naming the input, if it holds no link step.
llvm::Expected<Build> readBuild(llvm::StringRef input, llvm::StringRef currentFolder,
                                const Environment& environment);

/// The build of one command, already split into words, that runs in `currentFolder`.
llvm::Expected<Build> buildOfCommand(llvm::ArrayRef<std::string> words, llvm::StringRef currentFolder);

}  // namespace linkdoctor
