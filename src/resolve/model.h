#pragma once

#include <memory>
#include <optional>

#include <llvm/ADT/BitVector.h>

#include "linkdoctor/command/traits.h"
#include "linkdoctor/resolve/resolution.h"

namespace linkdoctor {

/// One link in progress. A subclass is one linker's way to select files and definitions.
class Model {
 public:
  using State = Binding::State;

  Model(const Plan& plan, const Line& line, const FileStore& store);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// Loads files and binds names.
  virtual void select() = 0;
  /// Decides which shared libraries are kept, where that waits for the scripts' symbols.
  virtual void keepLibraries() {}
  /// Whether a relocation against this symbol, whose name is not defined, is an error.
  virtual bool failsInObject(const Binding& binding, const Symbol& /*symbol*/) const { return !binding.weak; }
  /// The same for a shared library's strong reference.
  virtual bool failsInLibrary(const Binding& binding, FileIndex library) const = 0;
  /// Whether it is an error that a library needs this symbol, which the program does not export.
  virtual bool failsIfNotExported(NameId /*name*/, FileIndex /*library*/, bool /*isLive*/) const {
    return false;
  }
  /// The name that a shared library's undefined symbol stands for.
  virtual NameId targetInLibrary(const Symbol& symbol) const { return result.targetOf(symbol); }
  /// Whether a thread-local symbol may not share its name with this ordinary one.
  virtual bool clashesWithThreadLocal(const Symbol& /*symbol*/) const { return true; }
  /// Whether a script's expression can use a symbol that only a shared library defines.
  virtual bool givesAddressTo(NameId /*name*/) const { return false; }
  /// Whether `--export-dynamic` takes effect.
  virtual bool exportsOnRequest() const { return true; }
  /// Whether, under `--gc-sections`, only live code keeps an `--as-needed` library.
  virtual bool dropsLibrariesOfDeadCode() const { return false; }

  /// Whether the code of an x86-64 PIE cannot use its distance to an imported function, or to a name that
  /// nothing defines. `isReported` says that it is reported as undefined already.
  virtual bool isBeyondPie(const Binding& binding, bool /*isReported*/) const { return binding.isDefined(); }

  /// Does whatever follows `--gc-sections`.
  virtual void afterCollecting(llvm::function_ref<bool(NameId)> /*isLive*/) {}

  bool reportsObjects() const;
  bool reportsLibraries() const;
  bool isDynamic() const;
  /// Whether the output keeps a definition to itself.
  bool isLocalized(NameId name) const;
  /// By its visibility, or by `--exclude-libs`.
  bool isHidden(NameId name) const;
  bool isExcluded(FileIndex file) const;
  bool isLocalizedByScript(NameId name) const;
  /// Whether every DT_NEEDED of a library is on the line.
  bool hasAllDependencies(FileIndex library) const;

  NameId id(llvm::StringRef name) const { return store.names().intern(name); }
  llvm::StringRef text(NameId name) const { return store.names().text(name); }
  const Object& objectOf(FileIndex file) const { return *result.files[file].object; }
  /// The files of `line.inputs[input]`, as a range of indexes.
  std::pair<FileIndex, FileIndex> filesOf(size_t input) const {
    return {firstFile_[input], firstFile_[input + 1]};
  }
  /// Its symbols as this linker sees them, which are none if it cannot read them.
  llvm::ArrayRef<Symbol> symbolsOf(FileIndex file) const;
  bool canRead(const Object& object) const;

  void admit(FileIndex file, NameId wanted = 0);
  /// Admits a shared library unless one of its soname is there, which then stays needed if this one would.
  bool admitLibraryOnce(FileIndex file);

  void claimGroups(FileIndex file);

  /// `Resolution::isDiscarded`, but quick, for a symbol of the file that claimed its groups last.
  bool hasJustLost(const Symbol& symbol) const { return lostGroups_[symbol.group] != 0; }
  /// Notes a name among those to check at the end.
  Binding& mention(NameId name) {
    Binding& binding = result.bindings[name];
    if (!binding.listed) result.referenced.push_back(name);
    binding.listed = true;
    if (binding.state != State::Defined) mayBeWanted(name);
    return binding;
  }

  /// Notes a name for which a member might be extracted.
  void mayBeWanted(NameId name) {
    if (name >= wanted_.size()) wanted_.resize(size_t{2} * name + 1);
    if (!wanted_.test(name)) newlyWanted_.push_back(name);
    wanted_.set(name);
  }
  /// Notes an object's symbol, of any kind, for its visibility and type.
  void noteAttributes(Binding& binding, NameId name, const Symbol& symbol) {
    binding.nonDefault |= symbol.visibility != Symbol::Visibility::Default;
    binding.hidden |= symbol.visibility == Symbol::Visibility::Hidden;
    noteType(binding, name, symbol);
  }
  void noteType(Binding& binding, NameId name, const Symbol& symbol) {
    const bool isThreadLocal = symbol.type == Symbol::Type::ThreadLocal;
    if (isThreadLocal ? binding.notThreadLocal : binding.threadLocal) mixedNames.push_back(name);
    if (isThreadLocal)
      binding.threadLocal = true;
    else
      binding.notThreadLocal = true;
  }
  void bind(Binding& binding, State state, FileIndex file, const Symbol& symbol) const {
    binding.state = state;
    binding.owner = file;
    binding.symbol = static_cast<uint32_t>(&symbol - objectOf(file).symbols.data());
    binding.weak = symbol.weak;
  }
  static void bindToLinker(Binding& binding);
  const Symbol& definition(const Binding& binding) const {
    return objectOf(binding.owner).symbols[binding.symbol];
  }
  /// Notes that `file` defines a name strongly that already has a strong definition.
  void duplicate(NameId name, const Binding& binding, FileIndex file, const Symbol& symbol);

  const Plan& plan;
  const LinkOptions& options;
  const Line& line;
  const FileStore& store;
  const Traits& traits;
  Resolution result;
  std::vector<NameId> expressionUses;  ///< The names that scripts and `--defsym` cannot do without.
  std::vector<NameId> mixedNames;      ///< Thread-local in one file and not in another.

 protected:
  /// At least the names that would extract a member. It fits the cache, as the bindings do not.
  llvm::BitVector wanted_;
  std::vector<NameId> newlyWanted_;
  llvm::StringMap<FileIndex> sonames_;

 private:
  std::vector<FileIndex> firstFile_;
  std::vector<uint8_t> lostGroups_;
  Lazy<llvm::StringSet<>> libraryNames_;
};

/// Calls `visit` with each name that a definition answers to.
template <typename Visit>
void forEachName(const Symbol& symbol, Visit visit) {
  visit(symbol.key());
  if (symbol.defaultVersion && symbol.versioned != 0) visit(symbol.versioned);
}

std::unique_ptr<Model> makeBfdModel(const Plan& plan, const Line& line, const FileStore& store);
std::unique_ptr<Model> makeGoldModel(const Plan& plan, const Line& line, const FileStore& store);
std::unique_ptr<Model> makeLldModel(const Plan& plan, const Line& line, const FileStore& store);
std::unique_ptr<Model> makeMoldModel(const Plan& plan, const Line& line, const FileStore& store);
std::unique_ptr<Model> makeMicrosoftModel(const Plan& plan, const Line& line, const FileStore& store);
std::unique_ptr<Model> makeMingwModel(const Plan& plan, const Line& line, const FileStore& store);

}  // namespace linkdoctor
