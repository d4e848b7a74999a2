#include "linkdoctor/diagnose/catalog.h"

#include <deque>

#include <llvm/Support/FileSystem.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/script/linker_script.h"

namespace linkdoctor {
namespace {

constexpr size_t kMostEntries = 20'000;
constexpr size_t kMostFolders = 1'000;

bool isBinary(llvm::StringRef name) {
  return name.ends_with(".o") || name.ends_with(".a") || name.ends_with(".so") || name.contains(".so.") ||
         name.ends_with(".obj") || name.ends_with_insensitive(".lib") || name.ends_with_insensitive(".dll");
}

bool isWorthEntering(llvm::StringRef name) {
  return (!name.starts_with(".") || name == ".libs") && !name.starts_with("CompilerId") &&
         name != "node_modules" && name != "proc" && name != "sys" && name != "include" && name != "share";
}

}  // namespace

const std::string& Catalog::real(const std::string& path) const {
  return realPaths_.get(path, [&] { return realPath(path); });
}

const std::vector<std::string>& Catalog::binariesIn(const std::string& folder, unsigned depth) const {
  return binaries_.get(message("{0} {1}", depth, folder), [&] {
    std::vector<std::string> found;
    std::deque<std::pair<std::string, unsigned>> queue{{folder, 0}};
    for (size_t entries = 0, folders = 0; !queue.empty() && entries < kMostEntries && folders < kMostFolders;
         ++folders) {
      const std::string path = queue.front().first;
      const unsigned level = queue.front().second;
      queue.pop_front();
      for (const FolderEntry& entry : listings_.get(path, [&] { return listFolder(path); })) {
        ++entries;
        if (!entry.isFolder && isBinary(entry.name)) found.push_back(pathIn(path, entry.name));
        if (entry.isFolder && level < depth && isWorthEntering(entry.name))
          queue.emplace_back(pathIn(path, entry.name), level + 1);
      }
    }
    return found;
  });
}

const Exports& Catalog::exportsOf(const std::string& path) const {
  return exports_.get(path, [&] {
    Exports exports = scanExports(path);
    if (exports.kind != Exports::Kind::Script) return exports;
    // A script offers what the files that it names do.
    const auto script = llvm::expectedToOptional(
        parseLinkerScript(exports.script, path, [](llvm::StringRef) { return std::string(); }));
    if (!script) return Exports();
    for (const ScriptStatement& statement : script->statements) {
      if (statement.kind != ScriptStatement::Kind::Input) continue;
      const Exports part = scanExports(pathIn(folderOf(path), statement.name));
      exports.hashes.insert(exports.hashes.end(), part.hashes.begin(), part.hashes.end());
      if (part.target.machine != 0) exports.target = part.target;
    }
    exports.kind = llvm::StringRef(path).ends_with(".a") ? Exports::Kind::Archive : Exports::Kind::Shared;
    return exports;
  });
}

}  // namespace linkdoctor
