#include "diagnose/search_area.h"

#include <set>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "linkdoctor/host/parallel.h"

namespace linkdoctor {
namespace {

constexpr unsigned kDepthBelowStep = 6;
constexpr unsigned kDepthBeside = 2;

void addOnce(std::vector<std::string>& list, const std::string& item) {
  if (!llvm::is_contained(list, item)) list.push_back(item);
}

bool isUsersFolder(const Inquiry& inquiry, llvm::StringRef folder) {
  // A Microsoft-style linker has no folders of its own, and its paths may have been mapped.
  return isMicrosoft(inquiry.attempt.plan.linker.kind) ||
         llvm::any_of(inquiry.attempt.command.arguments, [&](const Argument& argument) {
           return (argument.role == Argument::Role::SearchPath ||
                   argument.role == Argument::Role::ForLinker) &&
                  llvm::StringRef(argument.text).ends_with(folder);
         });
}

std::vector<std::string> systemFoldersOf(const Inquiry& inquiry) {
  std::vector<std::string> folders;
  for (const std::string& folder : inquiry.attempt.line.searchPath)
    if (!isUsersFolder(inquiry, folder))
      addOnce(folders, inquiry.catalog.real(pathIn(inquiry.attempt.plan.directory, folder)));
  if (inquiry.attempt.command.tool == Tool::Linker)
    for (const std::string& folder : builtInSearchPath(inquiry.attempt.plan, inquiry.attempt.line))
      addOnce(folders, inquiry.catalog.real(folder));
  return folders;
}

}  // namespace

bool isToolchainInput(const Inquiry& inquiry, const Input& input) {
  if (!input.arguments.isUsers()) return true;
  const KnownLibrary* owner = inquiry.knowledge.ownerOf(fileName(input.path));
  return (owner != nullptr && owner->isToolchains) ||
         llvm::is_contained(inquiry.knowledge.driverLibraries,
                            inquiry.attempt.command.arguments[input.arguments.first].text);
}

bool isSystemInput(const Inquiry& inquiry, const Input& input) {
  const std::string& folder =
      inquiry.catalog.real(folderOf(pathIn(inquiry.attempt.plan.directory, input.path)));
  return isInside(folder, "/usr/lib") || isInside(folder, "/usr/lib64") || isInside(folder, "/lib") ||
         isInside(folder, "/lib64") || llvm::is_contained(systemFoldersOf(inquiry), folder);
}

SearchArea::SearchArea(const Inquiry& inquiry) : inquiry_(inquiry), systemFolders_(systemFoldersOf(inquiry)) {
  const Attempt& attempt = inquiry.attempt;
  const auto real = [&](const std::string& folder) {
    return inquiry.catalog.real(pathIn(attempt.plan.directory, folder));
  };
  for (const Input& input : attempt.line.inputs)
    if (input.arguments.isUsers() && (input.isArchive() || input.isShared()) && !input.wasSearched &&
        !input.fromScript)
      addOnce(lineFolders_, real(folderOf(input.path)));
  for (const std::string& folder : attempt.line.searchPath)
    if (isUsersFolder(inquiry, folder)) addOnce(lineFolders_, real(folder));
}

bool SearchArea::isSystemFolder(const std::string& folder) const {
  return llvm::is_contained(systemFolders_, inquiry_.catalog.real(folder));
}

std::vector<std::string> SearchArea::toolkitFolders() const {
  std::vector<std::string> folders;
  for (const Toolkit& toolkit : inquiry_.knowledge.toolkits) {
    std::vector<std::string> roots;
    // A toolkit that the link already uses is the one to ask first.
    for (const Input& input : inquiry_.attempt.line.inputs) {
      if (llvm::none_of(toolkit.files, [&](const std::string& pattern) {
            return matchesGlob(pattern, fileName(input.path));
          }))
        continue;
      std::string root = inquiry_.absolute(input.path);
      for (int level = 0; level < 5 && root.size() > 1; ++level) addOnce(roots, root = folderOf(root));
    }
    std::vector<std::string> mentioned = inquiry_.attempt.line.searchPath;
    if (inquiry_.products != nullptr) llvm::append_range(mentioned, inquiry_.products->mentionedFolders);
    for (const std::string& folder : mentioned)
      for (std::string root = inquiry_.absolute(folder);
           llvm::StringRef(root).contains_insensitive(toolkit.name) && root.size() > 1; root = folderOf(root))
        addOnce(roots, root);
    for (const std::string& variable : toolkit.variables)
      if (const std::string root = inquiry_.replayer.toolchain().variable(inquiry_.attempt.command, variable);
          !root.empty())
        addOnce(roots, inquiry_.absolute(inquiry_.attempt.plan.pathMap.apply(root, hasDrive(root))));
    for (const std::string& pattern : toolkit.roots)
      for (const std::string& root : inquiry_.store().glob(pattern)) addOnce(roots, root);
    for (const std::string& root : roots)
      for (const std::string& pattern : toolkit.folders)
        for (const std::string& folder : expandGlob(root, pattern))
          if (!isSystemFolder(pathIn(root, folder))) addOnce(folders, pathIn(root, folder));
  }
  return folders;
}

std::vector<std::string> SearchArea::filesOf(Ring ring) const {
  std::vector<std::string> files;
  const auto add = [&](const std::string& folder, unsigned depth) {
    llvm::append_range(files, inquiry_.catalog.binariesIn(folder, depth));
  };
  switch (ring) {
    case Ring::Line:
      for (const std::string& folder : lineFolders_) add(folder, 0);
      break;
    case Ring::Products:
      if (inquiry_.products != nullptr) files = inquiry_.products->all();
      break;
    case Ring::Step: add(inquiry_.attempt.plan.directory, kDepthBelowStep); break;
    case Ring::Asked:
      for (const std::string& folder : inquiry_.searchFolders) add(folder, kDepthBelowStep);
      break;
    case Ring::Beside:
      // The neighbours of the step's own folder are other builds, not parts of a package.
      for (const std::string& folder : lineFolders_)
        if (!isSystemFolder(folder) && folder != inquiry_.attempt.plan.directory &&
            llvm::count(folder, '/') > 2)
          add(folderOf(folder), kDepthBeside);
      break;
    case Ring::System:
      for (const std::string& folder : systemFolders_) add(folder, 0);
      break;
    case Ring::Toolkits:
      for (const std::string& folder : toolkitFolders()) add(folder, 0);
      break;
  }
  return files;
}

std::vector<std::string> SearchArea::filesNamed(llvm::function_ref<bool(llvm::StringRef)> test) const {
  std::vector<std::string> found;
  for (const Ring ring :
       {Ring::Line, Ring::Products, Ring::Step, Ring::Asked, Ring::Beside, Ring::System, Ring::Toolkits})
    for (const std::string& path : filesOf(ring))
      if (test(fileName(path))) addOnce(found, path);
  return found;
}

std::optional<std::string> SearchArea::nearestNamed(llvm::function_ref<bool(llvm::StringRef)> test) const {
  for (const std::string& path : filesNamed(test)) {
    const Exports& exports = inquiry_.catalog.exportsOf(path);
    if (exports.kind != Exports::Kind::Nothing && exports.target.fits(inquiry_.attempt.line.target))
      return path;
  }
  return std::nullopt;
}

bool SearchArea::isEligible(llvm::StringRef path, Form form, Ring ring) const {
  if (form == Form::Object) return path.ends_with(".o") || path.ends_with(".obj");
  if (!inquiry_.attempt.plan.isForElf())
    return path.ends_with_insensitive(".lib") ||
           (path.ends_with(".a") && !isMicrosoft(inquiry_.attempt.plan.linker.kind));
  const LinkOptions& options = inquiry_.options();
  if (path.ends_with(".a")) return true;
  if (options.isStatic || path == inquiry_.absolute(options.output)) return false;
  if (path.ends_with(".so")) return true;
  // Of the system's libraries, only those with a development link are meant to be linked.
  return llvm::StringRef(fileName(path)).contains(".so.") && ring != Ring::Toolkits &&
         !isSystemFolder(folderOf(path));
}

std::vector<Candidate> SearchArea::providersOf(llvm::ArrayRef<NameId> names, Form form,
                                               const Attempt& attempt) const {
  llvm::DenseMap<uint64_t, NameId> wanted;
  for (const NameId name : names) {
    llvm::StringRef text = withoutVersion(inquiry_.text(name));
    if (form == Form::Object) text.consume_front("__imp_");
    wanted[exportHash(text)] = name;
  }

  for (const Ring ring :
       {Ring::Line, Ring::Products, Ring::Step, Ring::Asked, Ring::Beside, Ring::System, Ring::Toolkits}) {
    if (form == Form::Object && ring > Ring::Asked) break;
    std::vector<Candidate> candidates;
    for (std::string& path : filesOf(ring))
      if (isEligible(path, form, ring)) candidates.push_back({std::move(path)});
    inParallel(candidates.size(), [&](size_t i) {
      Candidate& candidate = candidates[i];
      candidate.exports = &inquiry_.catalog.exportsOf(candidate.path);
      if (!candidate.exports->target.fits(attempt.line.target)) return;
      llvm::SmallDenseSet<NameId> seen;
      for (const uint64_t hash : candidate.exports->hashes)
        if (const NameId name = wanted.lookup(hash); name != 0 && seen.insert(name).second)
          candidate.supplies.push_back(name);
    });
    std::set<std::string> taken{inquiry_.catalog.real(inquiry_.absolute(attempt.plan.options.output))};
    for (const Input& input : attempt.line.inputs)
      if (input.file != nullptr)
        taken.insert(inquiry_.catalog.real(pathIn(attempt.plan.directory, input.path)));
    // Of several names for one file, the first in a listing is the plainest.
    std::erase_if(candidates, [&](const Candidate& candidate) {
      return candidate.supplies.empty() || !taken.insert(inquiry_.catalog.real(candidate.path)).second;
    });
    for (Candidate& candidate : candidates)
      candidate.isSystem = ring == Ring::Toolkits || isSystemFolder(folderOf(candidate.path));
    if (form == Form::Object)
      std::erase_if(candidates, [](const Candidate& candidate) { return candidate.isSystem; });
    if (!candidates.empty()) return candidates;
  }
  return {};
}

}  // namespace linkdoctor
