#include "intake/cmake_tree.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

#include "linkdoctor/host/paths.h"
#include "linkdoctor/host/text_file.h"

namespace linkdoctor {
namespace {

std::string textOrNothing(llvm::StringRef path) {
  return llvm::expectedToOptional(readText(path)).value_or("");
}

llvm::StringRef cacheEntry(llvm::StringRef cache, llvm::StringRef name) {
  return cache.split(("\n" + name + ":").str()).second.split('\n').first.split('=').second.trim();
}

bool isAtLeast329(llvm::StringRef major, llvm::StringRef minor) {
  std::pair<unsigned, unsigned> version;
  return llvm::to_integer(major, version.first) && llvm::to_integer(minor, version.second) &&
         version >= std::pair(3U, 29U);
}

/// Whether policy CMP0156 is in force.
bool deduplicates(llvm::StringRef cache) {
  if (!isAtLeast329(cacheEntry(cache, "CMAKE_CACHE_MAJOR_VERSION"),
                    cacheEntry(cache, "CMAKE_CACHE_MINOR_VERSION")))
    return false;
  const std::string list = textOrNothing(pathIn(cacheEntry(cache, "CMAKE_HOME_DIRECTORY"), "CMakeLists.txt"));
  if (cacheEntry(cache, "CMAKE_POLICY_DEFAULT_CMP0156") == "NEW" ||
      llvm::Regex("CMP0156[ \t]+NEW").match(list))
    return true;
  const llvm::Regex request(
      "(cmake_minimum_required|cmake_policy)[ \t]*\\([ \t\r\n]*VERSION[ "
      "\t]+([0-9.]+\\.\\.\\.)?([0-9]+)\\.([0-9]+)",
      llvm::Regex::IgnoreCase);
  llvm::SmallVector<llvm::StringRef> parts;
  return request.match(list, &parts) && isAtLeast329(parts[3], parts[4]);
}

}  // namespace

void readCMakeTree(Build& build) {
  if (build.steps.front().target.empty()) return;
  std::string folder = build.steps.front().command.directory;
  while (!llvm::sys::fs::exists(pathIn(folder, "CMakeCache.txt")) && folderOf(folder) != ".")
    folder = folderOf(folder);
  const bool mayBeDeduplicated = deduplicates(textOrNothing(pathIn(folder, "CMakeCache.txt")));
  for (LinkStep& step : build.steps) step.mayBeDeduplicated = mayBeDeduplicated;
}

}  // namespace linkdoctor
