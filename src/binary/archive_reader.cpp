#include <llvm/ADT/DenseMap.h>
#include <llvm/Object/Archive.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "binary/readers.h"
#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"

namespace linkdoctor {
namespace {

using llvm::object::Archive;

class ArchiveReader {
 public:
  ArchiveReader(llvm::StringRef path, const Archive& archive, File& file, Reading& reading)
      : path_(path), archive_(archive), file_(file), reading_(reading) {}

  llvm::Error read() {
    file_.isThin = archive_.isThin();
    file_.hasIndex = archive_.hasSymbolTable();
    unmatched_ = indexNames(archive_);
    llvm::Error error = llvm::Error::success();
    for (const Archive::Child& child : archive_.children(error))
      if (auto failed = readMember(child)) return llvm::joinErrors(std::move(error), std::move(failed));
    if (error) return error;
    // Nearly always the index repeats the members' definitions in order, and need not be kept.
    if (file_.hasIndex && (!indexAgrees_ || matched_ != archive_.getNumberOfSymbols())) return keepIndex();
    return llvm::Error::success();
  }

 private:
  llvm::Error readMember(const Archive::Child& child) {
    llvm::StringRef name;
    if (auto error = child.getName().moveInto(name)) return error;
    offsets_[child.getChildOffset()] = file_.objects.size();
    Object& object = file_.objects.emplace_back(Object{.member = name.str()});
    llvm::StringRef bytes;
    if (file_.isThin) {
      const std::string path = pathIn(folderOf(path_), name);
      auto buffer =
          llvm::sys::fs::is_regular_file(path) ? llvm::MemoryBuffer::getFile(path, false, false) : nullptr;
      if (!buffer || *buffer == nullptr) {
        object.format = Object::Format::Absent;
        return llvm::Error::success();
      }
      bytes = file_.buffers.emplace_back(std::move(*buffer))->getBuffer();
    } else if (auto error = child.getBuffer().moveInto(bytes)) {
      return error;
    } else if (bytes.end() > file_.bytes.end()) {
      return failure("it is truncated inside {0}", name);
    }
    readObject(bytes, object, reading_);
    if (file_.isThin && bytes.starts_with("!<arch>")) object.format = Object::Format::Opaque;
    for (const llvm::StringRef definition : reading_.definitions)
      indexAgrees_ =
          indexAgrees_ && unmatched_.consume_front(definition) && unmatched_.consume_front({"\0", 1});
    matched_ += reading_.definitions.size();
    reading_.batch.offer();
    return llvm::Error::success();
  }

  llvm::Error keepIndex() {
    const llvm::StringRef table = archive_.getSymbolTable();
    // LLVM trusts the count, and the names to end within the table.
    const bool isGnu = archive_.kind() == Archive::K_GNU || archive_.kind() == Archive::K_GNU64;
    if (table.size() < 4 || (isGnu && indexNames(archive_).count('\0') < archive_.getNumberOfSymbols()))
      return failure("its index is damaged");
    std::vector<std::vector<llvm::StringRef>> names(file_.objects.size());
    for (const Archive::Symbol& symbol : archive_.symbols()) {
      auto child = symbol.getMember();
      if (!child) return child.takeError();
      const auto member = offsets_.find(child->getChildOffset());
      if (member == offsets_.end()) return failure("its index points outside its members");
      names[member->second].push_back(symbol.getName());
    }
    for (auto&& [object, own] : llvm::zip(file_.objects, names)) {
      std::vector<Symbol>& entries =
          object.indexed.emplace(own.size(), Symbol{.kind = Symbol::Kind::Defined});
      for (auto&& [entry, name] : llvm::zip(entries, own)) reading_.name(entry, name);
    }
    return llvm::Error::success();
  }

  llvm::StringRef path_;
  const Archive& archive_;
  File& file_;
  Reading& reading_;
  llvm::DenseMap<uint64_t, size_t> offsets_;
  llvm::StringRef unmatched_;
  size_t matched_ = 0;
  bool indexAgrees_ = true;
};

}  // namespace

llvm::StringRef indexNames(const Archive& archive) {
  // A Microsoft library has the GNU table too, as its first member; LLVM shows only its second, sorted one.
  constexpr size_t kFirstMemberData = 68;
  const llvm::StringRef table = archive.kind() == Archive::K_COFF ? archive.getData().substr(kFirstMemberData)
                                                                  : archive.getSymbolTable();
  const size_t word = archive.kind() == Archive::K_GNU64 ? 8 : 4;
  if (table.size() < word) return "";
  return table.substr((size_t{llvm::support::endian::read32be(table.data() + word - 4)} + 1) * word);
}

void readArchive(llvm::StringRef path, File& file, Reading& reading) {
  file.kind = File::Kind::Archive;
  auto archive = Archive::create({file.bytes, path});
  if (auto error = archive ? ArchiveReader(path, **archive, file, reading).read() : archive.takeError())
    file.problem = llvm::toString(std::move(error));
}

}  // namespace linkdoctor
