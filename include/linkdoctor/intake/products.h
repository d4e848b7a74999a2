#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Chrono.h>

#include "linkdoctor/host/memo.h"

namespace linkdoctor {

/// How a build makes some files. Paths are absolute and tidy.
struct Recipe {
  std::vector<std::string> outputs;
  std::vector<std::string> inputs;
  std::string target;       ///< The build system's name for what it belongs to.
  bool mayBeOlder = false;  ///< It may leave its outputs older than its inputs.
  bool archives = false;    ///< Its output is an archive of the objects among its inputs.
};

/// The files that a build makes. Paths are absolute and tidy. Safe to use from several threads.
class Products {
 public:
  /// A further recipe for a file adds its inputs to the first.
  void add(Recipe recipe);

  /// Whether the build has yet to make, or to remake, this file.
  bool isDue(llvm::StringRef path) const;
  /// Null for a file that the build does not make.
  const Recipe* recipeOf(llvm::StringRef path) const;
  /// The objects of an archive that is due, if they are all compiled; else nothing.
  std::vector<std::string> compiledMembersOf(llvm::StringRef archive) const;
  /// Whether any recipe takes this file.
  bool uses(llvm::StringRef path) const;
  /// Sorted.
  const std::vector<std::string>& all() const;

  /// Whether a step that does not name its outputs, as CMake's ExternalProject has, is yet to run.
  bool hasUndeclaredOutputs() const;

  /// Folders that the compile flags and the build's settings name, in which toolkits may lie.
  std::vector<std::string> mentionedFolders;

 private:
  enum class State : uint8_t { Unvisited, Current, Due };
  std::optional<llvm::sys::TimePoint<>> timeOf(llvm::StringRef path) const;
  bool isDueLocked(llvm::StringRef path, unsigned depth) const;

  std::vector<Recipe> recipes_;
  llvm::StringMap<size_t> makers_;
  std::vector<std::string> stamps_;
  mutable std::mutex mutex_;
  mutable std::vector<State> states_;
  Lazy<std::vector<std::string>> sorted_;
  Lazy<llvm::StringSet<>> used_;
  Memo<std::optional<llvm::sys::TimePoint<>>> times_;
};

}  // namespace linkdoctor
