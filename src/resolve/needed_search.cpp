#include "resolve/needed_search.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "linkdoctor/host/paths.h"
#include "linkdoctor/resolve/loader_paths.h"
#include "resolve/search_path.h"

namespace linkdoctor {
namespace {

class DependencySearch {
 public:
  DependencySearch(Model& model, llvm::StringRef name, FileIndex neededBy)
      : model_(model), plan_(model.plan), name_(name), neededBy_(neededBy) {}

  std::optional<Input> run() {
    const LinkOptions& options = plan_.options;
    const bool hasOwnPath = !options.linkPath.empty() || !options.runPath.empty();
    const std::string root = options.sysroot.empty() ? "" : pathIn(plan_.directory, options.sysroot);
    // The order is GNU ld's. It never looks in the -L folders.
    const bool isFound = llvm::sys::path::is_absolute(name_)
                             ? tryFile(name_.str())
                             : tryFolders(options.linkPath) || tryFolders(rooted(options.runPath)) ||
                                   (!hasOwnPath && tryVariable("LD_RUN_PATH", plan_.runPathVariable)) ||
                                   tryVariable("LD_LIBRARY_PATH", plan_.libraryPath) ||
                                   tryFolders(rooted(splitPathList(model_.objectOf(neededBy_).runPath))) ||
                                   tryFolders(configuredLibraryFolders(root, model_.store)) ||
                                   tryFolders(builtInSearchPath(plan_, model_.line)) ||
                                   tryFolders(model_.line.scriptSearchPath) ||
                                   (llvm::sys::path::has_parent_path(name_) && tryFile(name_.str()));
    if (!isFound) model_.result.absentDependencies.push_back({name_.str(), neededBy_, std::move(searched_)});
    return found_;
  }

 private:
  std::vector<std::string> rooted(std::vector<std::string> folders) const {
    for (std::string& folder : folders)
      if (llvm::sys::path::is_absolute(folder)) folder = inSysroot(plan_, folder);
    return folders;
  }

  bool tryVariable(const std::string& variable, const std::string& value) {
    // A cross linker ignores the host's variables.
    if (value.empty() || !isNativeTarget(model_.line.target) || !tryFolders(splitPathList(value)))
      return false;
    if (!llvm::is_contained(model_.result.variablesUsed, variable))
      model_.result.variablesUsed.push_back(variable);
    return true;
  }

  bool tryFolders(const std::vector<std::string>& folders) {
    const std::string origin = folderOf(pathIn(plan_.directory, model_.result.files[neededBy_].input->path));
    return llvm::any_of(folders, [&](const std::string& entry) {
      const std::string folder = expandRunPath(entry, origin, model_.line.target);
      if (!llvm::is_contained(searched_, folder)) searched_.push_back(folder);
      return tryFile(pathIn(folder, name_));
    });
  }

  bool tryFile(const std::string& path) {
    if (model_.line.settings.isDue(pathIn(plan_.directory, path))) {
      model_.result.due.push_back(path);
      return true;
    }
    const File* file = model_.store.open(pathIn(plan_.directory, path));
    if (file == nullptr || !file->isShared() || !file->target().fits(model_.line.target)) return false;
    found_ = Input{.file = file, .path = path, .wasSearched = true};
    return true;
  }

  Model& model_;
  const Plan& plan_;
  llvm::StringRef name_;
  FileIndex neededBy_;
  std::vector<std::string> searched_;
  std::optional<Input> found_;
};

}  // namespace

std::optional<Input> findDependency(Model& model, llvm::StringRef name, FileIndex neededBy) {
  return DependencySearch(model, name, neededBy).run();
}

}  // namespace linkdoctor
