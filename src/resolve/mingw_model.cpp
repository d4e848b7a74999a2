#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "resolve/coff_names.h"
#include "resolve/scanning_model.h"
#include "resolve/search_path.h"

namespace linkdoctor {
namespace {

/// GNU ld for Windows. It scans as it does for ELF, and then bridges the gaps between a name, its
/// import and its stdcall form.
class MingwModel final : public ScanningModel {
 public:
  using ScanningModel::ScanningModel;

  void select() override {
    for (const std::string& name : llvm::concat<const std::string>(options.undefined, options.required))
      refer(id(name), 0, false);
    refer(id(line.entry.empty() ? defaultEntry() : line.entry), 0, false);
    for (const auto& [name, file] : line.definedExports) {
      expressionUses.push_back(id(decorated(line, name)));
      result.origins.try_emplace(expressionUses.back(), file);
      refer(expressionUses.back(), 0, false);
    }
    scanLine();
    const auto script = builtInScript(plan, line);
    if (script)
      for (const ScriptStatement& statement : script->statements)
        if (Binding& binding = result.bindings[id(statement.name)];
            statement.kind == ScriptStatement::Kind::Assign ||
            (statement.kind == ScriptStatement::Kind::Provide && !binding.isDefined()))
          bindToLinker(binding);
    bool importsData = false;
    for (const NameId name : result.referenced) {
      if (result.bindings.at(name).isDefined() || !isBridged(name)) continue;
      importsData |= result.bindings.at(name).byObject &&
                     result.bindings.at(store.names().find("__imp_" + text(name).str())).isDefined();
      bindToLinker(result.bindings[name]);
    }
    if (!importsData) return;
    // The C runtime's function that patches the uses of an auto-imported variable.
    expressionUses.push_back(id(decorated(line, "_pei386_runtime_relocator")));
    refer(expressionUses.back(), 0, false);
  }

  bool failsInLibrary(const Binding& /*binding*/, FileIndex /*library*/) const override { return false; }

 private:
  std::string defaultEntry() const {
    if (options.kind == OutputKind::Shared)
      return line.target.hasUnderscores() ? "_DllMainCRTStartup@12" : "DllMainCRTStartup";
    return decorated(line, llvm::StringRef(options.windows.subsystem).starts_with("windows")
                               ? "WinMainCRTStartup"
                               : "mainCRTStartup");
  }

  bool rescansAfterAnyMember() const override { return false; }

  bool wants(const Binding& binding, NameId /*name*/, FileIndex /*member*/) const override {
    return binding.state == State::Undefined && !binding.weak && !binding.discarded;
  }

  /// Auto-import: a member's `__imp_v` answers a reference to `v`.
  NameId wantedUnderAnotherName(NameId name) const override {
    return options.windows.autoImport ? importsOf_.lookup(name) : 0;
  }

  void refer(NameId name, FileIndex file, bool weak) {
    Binding& binding = mention(name);
    if (binding.state != State::Unseen && (binding.state != State::Undefined || !binding.weak || weak))
      return;
    binding.state = State::Undefined;
    binding.weak = weak;
    binding.referrer = file;
    if (weak) return;
    noteNewReference();
    if (const NameId import = store.names().find("__imp_" + text(name).str())) {
      importsOf_[import] = name;
      mayBeWanted(import);
    }
  }

  void addStatement(const ScriptStatement& statement) override {
    for (const std::string& use : statement.uses) refer(id(use), 0, false);
  }

  void addObject(FileIndex file) override {
    for (const Symbol& symbol : symbolsOf(file)) {
      if (symbol.isDefinition() && !hasJustLost(symbol)) {
        define(file, symbol);
        continue;
      }
      const NameId name = result.targetOf(symbol);
      refer(name, file, symbol.weak);
      Binding& binding = result.bindings[name];
      binding.byObject = true;
      binding.byObjectStrongly |= !symbol.weak;
    }
  }

  void define(FileIndex file, const Symbol& symbol) {
    Binding& binding = result.bindings[symbol.name];
    const bool isCommon = symbol.kind == Symbol::Kind::Common;
    if (isCommon && binding.state == State::Unseen) noteNewReference();
    if (!binding.isDefined() ||
        (!isCommon && !symbol.weak && (binding.state == State::Common || binding.weak)))
      bind(binding, isCommon ? State::Common : State::Defined, file, symbol);
    else if (!isCommon && !symbol.weak)
      duplicate(symbol.name, binding, file, symbol);
  }

  /// A DLL is read as an object that defines all its exports.
  void addLibrary(FileIndex file, bool /*again*/) override {
    const auto isSame = [&](FileIndex other) {
      return result.files[other].object == result.files[file].object;
    };
    if (llvm::any_of(result.loadOrder, isSame)) return;
    admit(file);
    result.files[file].kept = true;
    for (const Symbol& symbol : symbolsOf(file)) define(file, symbol);
  }

  bool isBridged(NameId name) const {
    const llvm::StringRef spelled = text(name);
    const auto isDefined = [&](const llvm::Twine& other) {
      return result.bindings.at(store.names().find(other.str())).isDefined();
    };
    if (isWindowsLinkersOwn(*this, spelled) || (options.windows.autoImport && isDefined("__imp_" + spelled)))
      return true;
    if (!options.windows.stdcallFixup || !line.target.hasUnderscores() || result.bindings.at(name).weak)
      return false;
    if (spelled.drop_front().contains('@')) return isDefined("_" + spelled.drop_front().split('@').first);
    return findDecorated(*this, spelled, true) != 0;
  }

  llvm::DenseMap<NameId, NameId> importsOf_;
};

}  // namespace

std::unique_ptr<Model> makeMingwModel(const Plan& plan, const Line& line, const FileStore& store) {
  return std::make_unique<MingwModel>(plan, line, store);
}

}  // namespace linkdoctor
