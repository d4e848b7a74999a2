#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

namespace linkdoctor {

/// `path` as seen from `folder`. Keeps `..`, which means something else behind a symlink.
std::string pathIn(llvm::StringRef folder, llvm::StringRef path);

/// Without `.` and `..`, by text alone.
std::string tidyPath(llvm::StringRef path);

/// With symlinks followed; `tidyPath` of a path that does not exist.
std::string realPath(llvm::StringRef path);

/// Whether `path` is `folder` or lies below it, by text alone.
bool isInside(llvm::StringRef path, llvm::StringRef folder);

/// `path` relative to `folder` if it lies below it, else unchanged.
std::string shortPath(llvm::StringRef path, llvm::StringRef folder);

std::string fileName(llvm::StringRef path);
std::string folderOf(llvm::StringRef path);

/// The nearest folder from `folder` up to `top` that holds `name`.
std::optional<std::string> findUpwards(std::string folder, llvm::StringRef name, llvm::StringRef top = "/");

/// The folders of a list such as `PATH`. An empty entry is the current folder.
std::vector<std::string> splitPathList(llvm::StringRef list);

struct FolderEntry {
  std::string name;
  bool isFolder = false;  ///< False for a symlink.
};

/// Sorted by name; empty if the folder cannot be read.
std::vector<FolderEntry> listFolder(llvm::StringRef folder);

/// Whether `text` matches a pattern with `*`, `?` and `[...]`.
bool matchesGlob(llvm::StringRef pattern, llvm::StringRef text);

/// The existing paths that match, as a shell in `folder` would list them. None if the search is
/// beyond all reason.
std::vector<std::string> expandGlob(llvm::StringRef folder, llvm::StringRef pattern);

}  // namespace linkdoctor
