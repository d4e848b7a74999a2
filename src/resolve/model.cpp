#include "resolve/model.h"

#include <llvm/ADT/STLExtras.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"

namespace linkdoctor {

std::string Participant::name() const {
  return object->member.empty() ? input->path : message("{0}({1})", input->path, object->member);
}

std::string shortName(const Participant& file) {
  const std::string name = fileName(file.input->path);
  return file.object->member.empty() ? name : message("{0}({1})", name, fileName(file.object->member));
}

Model::Model(const Plan& plan, const Line& line, const FileStore& store)
    : plan(plan), options(plan.options), line(line), store(store), traits(traitsOf(plan.linker.kind)) {
  static const Object kLinker;
  static const Input kCommandLine{.path = "the command line"};
  result.files.push_back({&kLinker, &kCommandLine});
  for (const Input& input : line.inputs) {
    firstFile_.push_back(result.files.size());
    if (input.file == nullptr) continue;
    const bool optional = input.isArchive() ? !input.state.wholeArchive : input.inLib && !input.isShared();
    for (const Object& object : input.file->objects) result.files.push_back({&object, &input, optional});
  }
  firstFile_.push_back(result.files.size());
  for (const std::string& name : options.wrapped) {
    result.redirected[id(name)] = id("__wrap_" + name);
    result.redirected[id("__real_" + name)] = id(name);
  }
}

bool Model::reportsObjects() const {
  return options.kind != OutputKind::Relocatable && options.reportObjects.value_or(options.isProgram());
}

bool Model::reportsLibraries() const {
  const bool byFlag = options.reportLibraries.value_or(options.isProgram());
  return options.kind != OutputKind::Relocatable &&
         (traits.methodCoversLibraries ? options.reportLibrariesByMethod.value_or(byFlag) : byFlag);
}

bool Model::isDynamic() const {
  return options.isPositionIndependent() ||
         llvm::any_of(result.files, [](const Participant& file) { return file.kept; });
}

bool Model::isLocalizedByScript(NameId name) const {
  if (line.versions.patterns.empty()) return false;
  const Symbol* symbol = result.definitionOf(name);
  const auto [plain, version] =
      text(symbol != nullptr && symbol->versioned != 0 ? symbol->versioned : name).split('@');
  if (!version.empty() && !traits.localizesVersioned) return false;
  const SymbolPattern* pattern = line.versions.match(plain, version);
  return pattern != nullptr && pattern->isLocal;
}

bool Model::isLocalized(NameId name) const {
  return isHidden(name) || (result.bindings.at(name).isInOutput() && isLocalizedByScript(name));
}

bool Model::isHidden(NameId name) const {
  const Binding& binding = result.bindings.at(name);
  return binding.hidden || (binding.isInOutput() && isExcluded(binding.owner));
}

bool Model::isExcluded(FileIndex file) const {
  const Input& input = *result.files[file].input;
  return input.isArchive() && llvm::any_of(options.excludedLibraries, [&](const std::string& library) {
           return library == "ALL" || library == fileName(input.path) ||
                  library + ".a" == fileName(input.path);
         });
}

bool Model::hasAllDependencies(FileIndex library) const {
  const llvm::StringSet<>& names = libraryNames_.get([&] {
    llvm::StringSet<> all;
    for (const Input& input : line.inputs)
      if (input.isShared()) all.insert(input.neededName());
    return all;
  });
  return llvm::all_of(objectOf(library).needed, [&](llvm::StringRef name) { return names.contains(name); });
}

bool Model::canRead(const Object& object) const {
  if (object.format == Object::Format::GccSlim) return traits.loadsPlugins && options.gccPlugin;
  if (object.format == Object::Format::Bitcode) return traits.readsBitcode || options.llvmPlugin;
  return object.isUsable();
}

llvm::ArrayRef<Symbol> Model::symbolsOf(FileIndex file) const {
  return canRead(objectOf(file)) ? llvm::ArrayRef(objectOf(file).symbols) : llvm::ArrayRef<Symbol>();
}

void Model::admit(FileIndex file, NameId wanted) {
  Participant& participant = result.files[file];
  participant.loaded = true;
  participant.wanted = wanted;
  participant.wantedBy = result.bindings.at(wanted).referrer;
  result.loadOrder.push_back(file);
}

bool Model::admitLibraryOnce(FileIndex file) {
  const Input& input = *result.files[file].input;
  const auto [first, isNew] = sonames_.try_emplace(input.neededName(), file);
  result.files[first->second].kept |= !input.state.asNeeded;
  if (isNew) admit(file);
  return isNew;
}

void Model::claimGroups(FileIndex file) {
  const std::vector<NameId>& groups = objectOf(file).groups;
  lostGroups_.resize(groups.size() + 1);
  uint8_t* lost = lostGroups_.data();
  for (const NameId signature : groups) {
    FileIndex& owner = result.bindings[signature].groupOwner;
    owner = owner == 0 ? file : owner;
    *++lost = static_cast<uint8_t>(owner != file);
  }
}

void Model::bindToLinker(Binding& binding) {
  binding.state = State::Defined;
  binding.owner = 0;
  binding.weak = false;
}

void Model::duplicate(NameId name, const Binding& binding, FileIndex file, const Symbol& symbol) {
  const Symbol& first = definition(binding);
  // Both names of `f@@V` clash, but it is one symbol; and `.symver` leaves an alias in its own object.
  if (options.allowDuplicates || binding.owner == file || (name != symbol.key() && first.defaultVersion))
    return;
  if (symbol.kind == Symbol::Kind::Absolute && first.kind == symbol.kind && !traits.equalAbsolutesClash) {
    const PlacedSymbol* earlier = store.sectionsOf(objectOf(binding.owner)).global(binding.symbol);
    const PlacedSymbol* later =
        store.sectionsOf(objectOf(file)).global(&symbol - objectOf(file).symbols.data());
    if (earlier != nullptr && later != nullptr && earlier->value == later->value) return;
  }
  result.conflicts.push_back({Conflict::Kind::Duplicate, name, binding.owner, file});
}

}  // namespace linkdoctor
