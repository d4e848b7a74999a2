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
      : path_(path), archive_(archive), index_(archive), file_(file), reading_(reading) {}

  llvm::Error read() {
    file_.isThin = archive_.isThin();
    file_.hasIndex = archive_.hasSymbolTable();
    unmatched_ = index_.names;
    llvm::Error error = llvm::Error::success();
    for (const Archive::Child& child : archive_.children(error))
      if (auto failed = readMember(child)) return llvm::joinErrors(std::move(error), std::move(failed));
    if (error) return error;
    // Nearly always the index repeats the members' definitions in order, and need not be kept.
    if (!index_.table.empty() && (!indexAgrees_ || matched_ != index_.count)) return keepIndex();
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
    if (index_.names.count('\0') < index_.count) return failure("its index is damaged");
    std::vector<std::vector<llvm::StringRef>> names(file_.objects.size());
    llvm::StringRef rest = index_.names;
    for (size_t entry = 0; entry < index_.count; ++entry) {
      const uint64_t offset = index_.offsetAt(entry);
      const auto member = offset < file_.bytes.size() ? offsets_.find(offset) : offsets_.end();
      if (member == offsets_.end()) return failure("its index points outside its members");
      std::tie(names[member->second].emplace_back(), rest) = rest.split('\0');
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
  ArchiveIndex index_;
  File& file_;
  Reading& reading_;
  llvm::DenseMap<uint64_t, size_t> offsets_;
  llvm::StringRef unmatched_;
  size_t matched_ = 0;
  bool indexAgrees_ = true;
};

}  // namespace

ArchiveIndex::ArchiveIndex(const Archive& archive) : word(archive.kind() == Archive::K_GNU64 ? 8 : 4) {
  // A Microsoft library has the GNU table too, as its first member; LLVM shows only its second, sorted one.
  constexpr size_t kFirstMemberData = 68;
  if (archive.kind() == Archive::K_COFF) table = archive.getData().substr(kFirstMemberData);
  if (archive.kind() == Archive::K_GNU || archive.kind() == Archive::K_GNU64)
    table = archive.getSymbolTable();
  if (table.size() < word) return;
  count = llvm::support::endian::read32be(table.data() + word - 4);
  names = table.substr((count + 1) * word);
}

uint64_t ArchiveIndex::offsetAt(size_t entry) const {
  const char* bytes = table.data() + ((entry + 1) * word);
  return word == 8 ? llvm::support::endian::read64be(bytes) : llvm::support::endian::read32be(bytes);
}

void readArchive(llvm::StringRef path, File& file, Reading& reading) {
  file.kind = File::Kind::Archive;
  auto archive = Archive::create({file.bytes, path});
  if (auto error = archive ? ArchiveReader(path, **archive, file, reading).read() : archive.takeError())
    file.problem = llvm::toString(std::move(error));
}

}  // namespace linkdoctor
