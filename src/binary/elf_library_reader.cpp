#include "binary/elf_file.h"
#include "binary/readers.h"

namespace linkdoctor {
namespace {

namespace elf = llvm::ELF;

template <typename Elf>
class LibraryReader {
 public:
  LibraryReader(const ElfView<Elf>& view, Object& object, Reading& reading)
      : view_(view), object_(object), reading_(reading) {}

  llvm::Error read() {
    object_.format = Object::Format::Shared;
    if (view_.sections.empty()) return failure("its section headers have been stripped");
    if (auto error = table_.read(view_, view_.find(elf::SHT_DYNSYM))) return error;
    if (auto error = readDynamicSection()) return error;
    if (auto error = readVersions()) return error;
    llvm::ArrayRef<typename Elf::Half> numbers;
    if (const auto* section = view_.find(elf::SHT_GNU_versym))
      if (auto error =
              view_.file.template getSectionContentsAsArray<typename Elf::Half>(*section).moveInto(numbers))
        return error;

    table_.fetchNames();
    reading_.batch.reserve(2 * table_.entries.size());
    object_.symbols.reserve(table_.entries.size() - table_.firstGlobal);
    for (size_t index = table_.firstGlobal; index < table_.entries.size(); ++index) {
      const uint16_t mark = index < numbers.size() ? uint16_t{numbers[index]} : uint16_t{elf::VER_NDX_GLOBAL};
      const size_t number = mark & elf::VERSYM_VERSION;
      Symbol read = symbolAt(view_, table_, index);
      const bool isLocal = number == elf::VER_NDX_LOCAL || read.visibility == Symbol::Visibility::Hidden;
      if (table_.entries[index].getBinding() == elf::STB_LOCAL || (read.isDefinition() && isLocal)) continue;
      if (read.kind == Symbol::Kind::Common) read.kind = Symbol::Kind::Defined;
      read.defaultVersion = read.isDefinition() && (mark & elf::VERSYM_HIDDEN) == 0;
      read.oldestVersion = number == elf::VER_NDX_GLOBAL + 1;
      const llvm::StringRef version =
          number > elf::VER_NDX_GLOBAL && number < versions_.size() ? versions_[number] : "";
      reading_.name(object_.symbols.emplace_back(read), table_.nameOf(index), version);
    }
    return llvm::Error::success();
  }

 private:
  llvm::Error readDynamicSection() {
    const auto* section = view_.find(elf::SHT_DYNAMIC);
    if (section == nullptr) return llvm::Error::success();
    auto entries = view_.file.template getSectionContentsAsArray<typename Elf::Dyn>(*section);
    if (!entries) return entries.takeError();
    for (const auto& entry : *entries) {
      const int64_t tag = entry.getTag();
      const auto text = [&] { return table_.stringAt(entry.getVal()); };
      if (tag == elf::DT_NULL) break;
      if (tag == elf::DT_SONAME) object_.soname = text();
      if (tag == elf::DT_NEEDED) object_.needed.push_back(text());
      if (tag == elf::DT_RUNPATH || (tag == elf::DT_RPATH && object_.runPath.empty())) {
        object_.runPath = text();
        object_.runPathIsInherited = tag == elf::DT_RPATH;
      }
      if (tag == elf::DT_FLAGS_1 && (entry.getVal() & elf::DF_1_PIE) != 0) object_.problem = "a program";
      // The start-up files put one entry into every library.
      if (tag == elf::DT_INIT_ARRAYSZ) object_.hasInitializer = entry.getVal() > sizeof(typename Elf::Addr);
    }
    return llvm::Error::success();
  }

  /// LLVM's version names run on to the end of the string table.
  llvm::StringRef keep(llvm::StringRef name) { return name.split('\0').first.copy(reading_.strings); }

  llvm::StringRef nameVersion(size_t number, llvm::StringRef name) {
    number &= elf::VERSYM_VERSION;
    if (number >= versions_.size()) versions_.resize(number + 1);
    return versions_[number] = keep(name);
  }

  llvm::Error readVersions() {
    if (const auto* section = view_.find(elf::SHT_GNU_verdef)) {
      auto definitions = view_.file.getVersionDefinitions(*section);
      if (!definitions) return definitions.takeError();
      for (const auto& definition : *definitions)
        if ((definition.Flags & elf::VER_FLG_BASE) == 0)
          object_.versions.push_back(nameVersion(definition.Ndx, definition.Name));
    }
    if (const auto* section = view_.find(elf::SHT_GNU_verneed)) {
      auto needs = view_.file.getVersionDependencies(*section);
      if (!needs) return needs.takeError();
      for (const auto& need : *needs)
        for (const auto& version : need.AuxV)
          object_.requiredVersions.emplace_back(nameVersion(version.Other, version.Name), keep(need.File));
    }
    return llvm::Error::success();
  }

  const ElfView<Elf>& view_;
  Object& object_;
  Reading& reading_;
  ElfSymbols<Elf> table_;
  std::vector<llvm::StringRef> versions_;
};

}  // namespace

llvm::Error readElfLibrary(Object& object, Reading& reading) {
  return visitElf(object.bytes,
                  [&](const auto& view) { return LibraryReader(view, object, reading).read(); });
}

}  // namespace linkdoctor
