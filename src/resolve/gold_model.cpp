#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"
#include "resolve/scanning_model.h"

namespace linkdoctor {
namespace {

/// gold. It scans archives as GNU ld does, but keeps every shared library's symbols, needed or not.
class GoldModel final : public ScanningModel {
 public:
  using ScanningModel::ScanningModel;

  void select() override {
    for (const std::string& name : options.undefined) mention(id(name)).demanded = true;
    if (!line.entry.empty()) mention(id(line.entry)).demanded = true;
    // It knows the scripts of -T and --defsym before it reads any input.
    for (const Input& input : line.inputs)
      if (input.statement != nullptr && !input.fromScript) addStatement(*input.statement);
    wrapVersions();
    scanLine();
    checkLibs();
  }

  bool failsInObject(const Binding& binding, const Symbol& /*symbol*/) const override {
    // A hidden reference that a library's definition took is an error, even a weak one.
    return !binding.weak || binding.state == State::Shared;
  }

  bool failsInLibrary(const Binding& binding, FileIndex library) const override {
    const std::string folder = folderOf(result.files[library].input->path);
    return binding.referrer == library && !binding.weak && hasAllDependencies(library) &&
           !(result.files[library].input->wasSearched &&
             llvm::is_contained(builtInSearchPath(plan, line), folder));
  }

 private:
  bool rescansAfterAnyMember() const override { return true; }

  /// `--wrap=f` takes a reference to `f@V` as well.
  void wrapVersions() {
    if (result.redirected.empty()) return;
    for (const Participant& file : result.files)
      for (const Symbol& symbol : file.object->symbols)
        if (const NameId target = symbol.versioned != 0 ? result.redirected.lookup(symbol.name) : 0)
          result.redirected[symbol.versioned] = target;
  }

  void checkLibs() {
    for (const Input& input : line.inputs)
      if (input.inLib && input.isLibrary())
        result.unmodelled.push_back(
            message("{0} stands inside --start-lib, where gold expects objects", input.path));
  }

  bool wants(const Binding& binding, NameId name, FileIndex /*member*/) const override {
    if (binding.isDefined()) return false;
    if (binding.state == State::Undefined && !binding.weak) return !assigned_.contains(name);
    return binding.demanded;
  }

  void addStatement(const ScriptStatement& statement) override {
    if (statement.kind == ScriptStatement::Kind::Extern)
      mention(id(statement.name)).demanded = true;
    else if (!statement.inSections)
      assigned_.insert(id(statement.name));
    for (const std::string& use : statement.uses) mention(id(use)).demanded = true;
  }

  void addObject(FileIndex file) override {
    for (const Symbol& symbol : symbolsOf(file)) {
      if (symbol.kind == Symbol::Kind::Common)
        define(result.targetOf(symbol), file, symbol);
      else if (symbol.isDefinition() && !hasJustLost(symbol))
        forEachName(symbol, [&](NameId name) { define(name, file, symbol); });
      else
        referFromObject(symbol.isDefinition() ? symbol.key() : result.targetOf(symbol), file, symbol);
    }
  }

  void referFromObject(NameId name, FileIndex file, const Symbol& symbol) {
    Binding& binding = mention(name);
    noteAttributes(binding, name, symbol);
    // Only an object's reference earns a group another pass.
    if (!binding.byObject && !binding.isDefined()) noteNewReference();
    binding.byObject = true;
    binding.byObjectStrongly |= !symbol.weak;
    // It takes the place of a weaker reference, or of a library's that is as strong.
    const bool replaces = binding.weak == symbol.weak ? objectOf(binding.referrer).isShared() : binding.weak;
    if (binding.state == State::Unseen || (binding.state == State::Undefined && replaces))
      refer(binding, file, symbol.weak);
    keepIfUsed(binding);
  }

  void refer(Binding& binding, FileIndex file, bool weak) {
    binding.state = State::Undefined;
    binding.referrer = file;
    binding.weak = weak;
  }

  void keepIfUsed(const Binding& binding) {
    if (binding.state == State::Shared && binding.byObjectStrongly) result.files[binding.owner].kept = true;
  }

  void define(NameId name, FileIndex file, const Symbol& symbol) {
    Binding& binding = result.bindings[name];
    noteAttributes(binding, name, symbol);
    const bool yields = binding.state == State::Defined && binding.weak;
    if (symbol.kind == Symbol::Kind::Common) {
      if (!binding.isInOutput() || yields) bind(binding, State::Common, file, symbol);
    } else if (!binding.isInOutput() || (!symbol.weak && (yields || binding.state == State::Common))) {
      bind(binding, State::Defined, file, symbol);
    } else if (!symbol.weak) {
      duplicate(name, binding, file, symbol);
    }
  }

  void addLibrary(FileIndex file, bool again) override {
    if (again || !admitLibraryOnce(file)) return;
    for (const Symbol& symbol : symbolsOf(file)) {
      if (symbol.isDefinition()) {
        forEachName(symbol, [&](NameId name) { defineShared(name, file, symbol); });
        continue;
      }
      Binding& binding = mention(result.targetOf(symbol));
      binding.byLibrary = true;
      binding.byLibraryStrongly |= !symbol.weak;
      if (binding.state == State::Unseen) refer(binding, file, symbol.weak);
    }
  }

  void defineShared(NameId name, FileIndex file, const Symbol& symbol) {
    Binding& binding = result.bindings[name];
    binding.inLibrary = true;
    noteType(binding, name, symbol);
    // A library that only weak references use gives way to a later one.
    const bool givesWay = binding.state == State::Shared && binding.byObject && !binding.byObjectStrongly &&
                          !result.files[binding.owner].kept;
    if (!binding.isDefined() || givesWay) bind(binding, State::Shared, file, symbol);
    keepIfUsed(binding);
  }

  llvm::DenseSet<NameId> assigned_;
};

}  // namespace

std::unique_ptr<Model> makeGoldModel(const Plan& plan, const Line& line, const FileStore& store) {
  return std::make_unique<GoldModel>(plan, line, store);
}

}  // namespace linkdoctor
