#include <set>

#include <llvm/ADT/STLExtras.h>

#include "resolve/model.h"

namespace linkdoctor {
namespace {

/// lld. An archive's definitions stay on offer as lazy symbols, and a reference extracts at once.
class LldModel final : public Model {
 public:
  using Model::Model;

  void select() override {
    for (const std::string& name : options.undefined) demand(name);
    for (const Input& input : line.inputs)
      if (input.statement != nullptr && input.statement->kind == ScriptStatement::Kind::Extern)
        demand(input.statement->name);
    for (FileIndex file = 1; file < result.files.size(); ++file) addFile(file);
    if (options.kind != OutputKind::Relocatable || !line.entry.empty())
      useEntry(id(line.entry.empty() ? "_start" : line.entry));
    addScriptUses();
    addWrapped();
    finish();
  }

  void keepLibraries() override {
    for (const NameId name : result.referenced) {
      const Binding& binding = result.bindings.at(name);
      if (binding.state == State::Shared && binding.byObject && !binding.weak && !options.gcSections)
        result.files[binding.owner].kept = true;
    }
  }

  bool failsInLibrary(const Binding& binding, FileIndex library) const override {
    return !binding.weak && binding.state == State::Undefined && !binding.inLibrary &&
           hasAllDependencies(library);
  }

  bool failsIfNotExported(NameId name, FileIndex library, bool /*isLive*/) const override {
    return reportsLibraries() && !options.onlyWarn && !result.bindings.at(name).inLibrary &&
           hasAllDependencies(library) && plan.linker.isAtLeast(18);
  }

  /// A library's `__real_f` becomes `f`, but its `f` stays.
  NameId targetInLibrary(const Symbol& symbol) const override {
    return !result.redirected.empty() && text(symbol.key()).starts_with("__real_") ? result.targetOf(symbol)
                                                                                   : symbol.key();
  }

  bool clashesWithThreadLocal(const Symbol& symbol) const override {
    return symbol.isDefinition() ? !plan.linker.isAtLeast(15) : symbol.type != Symbol::Type::Untyped;
  }

  bool exportsOnRequest() const override {
    return isDynamic() || !sonames_.empty() || !plan.linker.isAtLeast(20);
  }
  bool dropsLibrariesOfDeadCode() const override { return true; }

  /// Since lld 20, a program without shared libraries leaves nothing to the loader.
  bool isBeyondPie(const Binding& binding, bool isReported) const override {
    return !binding.isDefined() && !isReported && !binding.nonDefault &&
           (!sonames_.empty() || !plan.linker.isAtLeast(20));
  }

  /// lld 19 forgets a definition that it drops, and then evaluates its PROVIDE after all.
  void afterCollecting(llvm::function_ref<bool(NameId)> isLive) override {
    const auto isCollected = [&](NameId name) {
      return result.definitionOf(name) != nullptr && result.bindings.at(name).isInOutput() && !isLive(name);
    };
    for (const Input& input : line.inputs) {
      if (input.statement == nullptr || input.statement->kind != ScriptStatement::Kind::Provide ||
          !plan.linker.isAtLeast(19) || plan.linker.isAtLeast(20) || !isCollected(id(input.statement->name)))
        continue;
      for (const std::string& use : input.statement->uses) {
        if (isCollected(id(use))) result.bindings[id(use)].state = State::Undefined;
        expressionUses.push_back(id(use));
        mention(id(use));
      }
    }
  }

 private:
  void demand(const std::string& name) {
    Binding& binding = mention(id(name));
    binding.demanded = true;
    refer(id(name), binding, 0, false);
  }

  void useEntry(NameId name) {
    if (result.bindings.at(name).state == State::Unseen) return;
    Binding& binding = mention(name);
    binding.byObject = true;
    if (binding.state == State::Lazy) load(binding.owner, name);
  }

  void addFile(FileIndex file) {
    if (objectOf(file).hasVersions && !objectOf(file).isShared()) versioned_.push_back(file);
    if (objectOf(file).isShared()) {
      if (!result.files[file].input->isArchive()) addLibrary(file);
    } else if (!result.files[file].optional) {
      load(file, 0);
    } else {
      offer(file);
    }
  }

  void offer(FileIndex member) {
    for (const Symbol& symbol : symbolsOf(member)) {
      if (!symbol.isDefinition()) continue;
      Binding& binding = result.bindings[symbol.key()];
      if (binding.state == State::Unseen || (binding.state == State::Undefined && binding.weak)) {
        const bool weak = binding.weak;
        bind(binding, State::Lazy, member, symbol);
        binding.weak = weak;
      } else if (binding.state == State::Undefined ||
                 (binding.state == State::Common && replacesCommon(symbol))) {
        load(member, symbol.key());
        return;
      }
    }
  }

  bool replacesCommon(const Symbol& symbol) const {
    if (symbol.kind == Symbol::Kind::Common || symbol.weak || symbol.unique) return false;
    return options.fortranCommon ? *options.fortranCommon : !plan.linker.isAtLeast(15);
  }

  /// A reference loads its member before the next one is read. Chains are too long to recurse along.
  void load(FileIndex first, NameId wanted) {
    struct Cursor {
      FileIndex file;
      llvm::ArrayRef<Symbol> rest;
    };
    llvm::SmallVector<Cursor, 16> open;
    // All definitions go in before any reference, so that a cycle does not extract a second copy.
    const auto start = [&](FileIndex file, NameId name) {
      if (result.files[file].loaded) return;
      admit(file, name);
      claimGroups(file);
      for (const Symbol& symbol : symbolsOf(file))
        if (symbol.isDefinition()) define(file, symbol);
      open.push_back({file, symbolsOf(file)});
    };
    for (start(first, wanted); !open.empty();) {
      auto& [file, rest] = open.back();
      rest = rest.drop_while([](const Symbol& symbol) { return symbol.isDefinition(); });
      if (rest.empty()) {
        open.pop_back();
        continue;
      }
      const Symbol& symbol = std::exchange(rest, rest.drop_front()).front();
      Binding& binding = mention(symbol.key());
      noteAttributes(binding, symbol.key(), symbol);
      if (symbol.visibility != Symbol::Visibility::Default && binding.state == State::Shared)
        binding.state = State::Unseen;
      const bool extracts = note(binding, file, symbol.weak);
      binding.byObject = true;
      binding.byObjectStrongly |= !symbol.weak;
      if (extracts) start(binding.owner, symbol.key());
    }
  }

  void refer(NameId name, Binding& binding, FileIndex file, bool weak) {
    if (note(binding, file, weak)) load(binding.owner, name);
  }

  /// Notes a reference, and tells whether it calls for the member that offers the name.
  bool note(Binding& binding, FileIndex file, bool weak) const {
    if (binding.state == State::Unseen) {
      binding.state = State::Undefined;
      binding.weak = weak;
      binding.referrer = file;
    } else if (binding.state == State::Lazy) {
      binding.referrer = file;
      binding.weak |= weak;
      return !weak;
    } else if (!binding.isInOutput() && !objectOf(file).isShared() &&
               (!weak || !(binding.byObject || binding.demanded))) {
      if (binding.weak && !weak) binding.referrer = file;
      binding.weak = weak;
    }
    return false;
  }

  void define(FileIndex file, const Symbol& symbol) {
    Binding& binding = result.bindings[symbol.key()];
    noteAttributes(binding, symbol.key(), symbol);
    const bool isStrong = !symbol.weak && !symbol.unique;
    if (symbol.kind == Symbol::Kind::Common) {
      if (!binding.isInOutput() || (binding.state == State::Defined && binding.weak))
        bind(binding, State::Common, file, symbol);
    } else if (!binding.isInOutput() || (binding.state == State::Common && !symbol.weak) ||
               (binding.state == State::Defined && isStrong &&
                (binding.weak || definition(binding).unique))) {
      // A unique definition gives way, and is then reported all the same.
      if (binding.state == State::Defined && !binding.weak &&
          !result.isDiscarded(binding.owner, definition(binding)) && !result.isDiscarded(file, symbol))
        duplicate(symbol.key(), binding, file, symbol);
      bind(binding, State::Defined, file, symbol);
      if (symbol.versioned != 0 || result.isDiscarded(file, symbol)) unsettled_.push_back(symbol.key());
    } else if (!symbol.weak && !binding.weak && !result.isDiscarded(file, symbol)) {
      duplicate(symbol.key(), binding, file, symbol);
    }
  }

  void addLibrary(FileIndex file) {
    if (!admitLibraryOnce(file)) return;
    for (const Symbol& symbol : symbolsOf(file)) {
      if (symbol.isDefinition()) {
        forEachName(symbol, [&](NameId name) { defineShared(name, file, symbol); });
        continue;
      }
      Binding& binding = mention(symbol.key());
      refer(symbol.key(), binding, file, symbol.weak);
      binding.byLibrary = true;
      binding.byLibraryStrongly |= !symbol.weak;
    }
  }

  void defineShared(NameId name, FileIndex file, const Symbol& symbol) {
    Binding& binding = result.bindings[name];
    binding.inLibrary = true;
    noteType(binding, name, symbol);
    if (binding.isDefined() || binding.nonDefault) return;
    // From here on `weak` tells how it is referred to.
    const bool weak = binding.state == State::Unseen ? symbol.weak : binding.weak;
    bind(binding, State::Shared, file, symbol);
    binding.weak = weak;
  }

  void addScriptUses() {
    std::set<const ScriptStatement*> done;
    for (size_t before = 1; before != done.size();) {
      before = done.size();
      for (const Input& input : line.inputs) {
        const ScriptStatement* statement = input.statement;
        if (statement == nullptr) continue;
        const Binding& binding = result.bindings.at(id(statement->name));
        const bool isUnused = statement->kind == ScriptStatement::Kind::Provide &&
                              (binding.state == State::Unseen || binding.isInOutput()) &&
                              plan.linker.isAtLeast(19);
        if (!isUnused && done.insert(statement).second)
          for (const std::string& use : statement->uses) demand(use);
      }
      if (done.empty()) break;
    }
  }

  void addWrapped() {
    for (const std::string& name : options.wrapped) {
      Binding& original = result.bindings[id(name)];
      if (original.state == State::Unseen) {
        result.redirected.erase(id("__real_" + name));
        continue;
      }
      const NameId wrapperName = id("__wrap_" + name);
      Binding& wrapper = mention(wrapperName);
      refer(wrapperName, wrapper, 0, original.weak);
      const Binding& real = result.bindings.at(id("__real_" + name));
      const bool isAssigned = llvm::any_of(line.inputs, [&](const Input& input) {
        return input.statement != nullptr && input.statement->kind == ScriptStatement::Kind::Assign &&
               input.statement->name == name;
      });
      wrapper.byObject |= original.byObject || original.isInOutput() || isAssigned;
      wrapper.byObjectStrongly |= original.byObjectStrongly;
      original.byObject = real.byObject;
      original.byObjectStrongly = real.byObjectStrongly;
      if (real.state == State::Unseen) continue;
      refer(id(name), mention(id(name)), 0, original.weak);
      if (!original.isInOutput()) original.weak = real.weak;
      // A definition turns weak too, before duplicates are looked for.
      if (real.weak)
        std::erase_if(result.conflicts, [&](const Conflict& other) { return other.name == id(name); });
    }
  }

  /// An `f@@V` gives its version to any `f`, even if it loses or is never extracted.
  void lendVersion(const Symbol& symbol) {
    Binding& binding = result.bindings[symbol.name];
    if (binding.state == State::Lazy && binding.listed) {
      binding.weak = false;
      binding.nonDefault = true;
    } else if (binding.state == State::Defined && options.kind == OutputKind::Shared &&
               definition(binding).versioned == 0 && !isLocalizedByScript(symbol.name) &&
               !isExcluded(binding.owner) &&
               !llvm::is_contained(line.versions.versions, text(symbol.versioned).split('@').second)) {
      result.conflicts.push_back({Conflict::Kind::UnknownVersion, symbol.versioned, binding.owner});
    }
  }

  void finish() {
    for (const NameId name : unsettled_) {
      Binding& binding = result.bindings[name];
      if (binding.state != State::Defined) continue;
      const Symbol& symbol = definition(binding);
      if (result.isDiscarded(binding.owner, symbol)) {
        mention(name).state = State::Undefined;
        binding.discarded = true;
      } else if (symbol.defaultVersion && !line.versions.versions.empty() &&
                 result.bindings.at(symbol.versioned).byObject &&
                 !result.bindings.at(symbol.versioned).isInOutput()) {
        bind(result.bindings[symbol.versioned], State::Defined, binding.owner, symbol);
      }
    }
    for (const FileIndex member : versioned_)
      for (const Symbol& symbol : symbolsOf(member))
        if (symbol.defaultVersion &&
            (!result.files[member].loaded || result.bindings.at(symbol.name).owner != member))
          lendVersion(symbol);
  }

  std::vector<NameId> unsettled_;
  std::vector<FileIndex> versioned_;
};

}  // namespace

std::unique_ptr<Model> makeLldModel(const Plan& plan, const Line& line, const FileStore& store) {
  return std::make_unique<LldModel>(plan, line, store);
}

}  // namespace linkdoctor
