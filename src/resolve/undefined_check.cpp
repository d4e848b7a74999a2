#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/parallel.h"
#include "linkdoctor/host/paths.h"
#include "resolve/checks.h"

namespace linkdoctor {
namespace {

using State = Binding::State;

class UndefinedCheck {
 public:
  UndefinedCheck(Model& model, Liveness& liveness)
      : model_(model), liveness_(liveness), result_(model.result) {}

  void run() {
    for (const auto& [index, symbol] : llvm::enumerate(result_.unresolved)) entries_[symbol.name] = index;
    const bool isOpen = !entries_.empty() || llvm::any_of(result_.referenced, [&](NameId name) {
      const Binding& binding = result_.bindings.at(name);
      return !isMet(binding) &&
             (binding.byObjectStrongly || binding.byLibraryStrongly || !binding.weak ||
              binding.isDefined()) &&
             mayFail(binding, name);
    });
    if (isOpen) checkFiles();
    for (const std::string& name : model_.options.required)
      if (!result_.bindings.at(model_.id(name)).isDefined()) report(model_.id(name), 0, false);
    for (const NameId name : model_.expressionUses)
      if (const Binding& binding = result_.bindings.at(name);
          !binding.isInOutput() && !(binding.isDefined() && model_.givesAddressTo(name)))
        report(name, 0, false);

    if (result_.unresolved.empty()) return;
    if (llvm::any_of(result_.loadOrder,
                     [&](FileIndex file) { return model_.objectOf(file).namesLibraries; }) &&
        model_.traits.readsBitcode)
      result_.unmodelled.emplace_back(
          "an object names libraries with #pragma comment(lib), which is not modelled");
  }

 private:
  /// An object's uses of what is not defined.
  struct Uses {
    std::vector<NameId> certain;
    std::vector<uint32_t> doubtful;  ///< The symbols that fail only if a relocation in live code uses them.
    uint32_t firstGlobal = 0;
  };

  static bool isMet(const Binding& binding) {
    return binding.isInOutput() || (binding.isDefined() && !binding.hidden);
  }

  bool isTolerated(NameId name) const {
    return llvm::any_of(model_.options.ignored,
                        [&](const std::string& pattern) { return matchesGlob(pattern, model_.text(name)); });
  }

  bool onlyWarns() const { return model_.options.onlyWarn && !model_.options.fatalWarnings; }

  /// Whether an object may not leave this name undefined.
  bool objectsMustResolve(const Binding& binding, NameId name) const {
    if (binding.nonDefault && model_.traits.hiddenMustBeDefined)
      return !onlyWarns() || !model_.traits.warningCoversHidden || binding.isDefined();
    if (model_.reportsObjects() && !onlyWarns()) return !isTolerated(name);
    return failsForItsVersion(name);
  }

  bool failsForItsVersion(NameId name) const {
    const Traits::Versioned rule = model_.traits.undefinedVersioned;
    return (rule == Traits::Versioned::Fails ||
            (rule == Traits::Versioned::FailsInLibrary && model_.options.kind == OutputKind::Shared)) &&
           model_.text(name).contains('@');
  }

  bool librariesMustResolve() const {
    return model_.reportsLibraries() && !(onlyWarns() && model_.traits.warningCoversLibraries);
  }

  bool mayFail(const Binding& binding, NameId name) const {
    return (binding.byLibraryStrongly && librariesMustResolve()) || objectsMustResolve(binding, name);
  }

  void report(NameId name, FileIndex referrer, bool inIr) {
    const auto [entry, isNew] = entries_.try_emplace(name, result_.unresolved.size());
    if (isNew) result_.unresolved.push_back({.name = name, .onlyInIr = true});
    Unresolved& symbol = result_.unresolved[entry->second];
    symbol.onlyInIr &= inIr;
    if (referrer != 0 && (symbol.referrers.empty() || symbol.referrers.back() != referrer))
      symbol.referrers.push_back(referrer);
  }

  bool isIndirect(NameId name) const {
    const auto entry = entries_.find(name);
    return entry != entries_.end() && result_.unresolved[entry->second].cause == Unresolved::Cause::Indirect;
  }

  void checkFiles() {
    const std::vector<FileIndex>& order = result_.loadOrder;
    std::vector<Uses> uses(order.size());
    inParallel(order.size(), [&](size_t i) {
      if (!model_.objectOf(order[i]).isShared()) uses[i] = failingUsesIn(order[i]);
    });
    for (const auto& [file, own] : llvm::zip(order, uses)) {
      if (model_.objectOf(file).isShared())
        checkLibrary(file);
      else
        checkObject(file, own);
    }
  }

  Uses failingUsesIn(FileIndex file) const {
    const Object& object = model_.objectOf(file);
    Uses uses;
    for (const auto& [index, symbol] : llvm::enumerate(model_.symbolsOf(file))) {
      const NameId name = liveness_.targetOf(file, symbol);
      const Binding& binding = result_.bindings.at(name);
      if (isMet(binding)) {
        if (binding.state == State::Shared && !symbol.weak && result_.files[binding.owner].indirect &&
            isIndirect(name))
          uses.certain.push_back(name);
        continue;
      }
      if (!model_.failsInObject(binding, symbol) || !objectsMustResolve(binding, name) || isRelaxedAway(name))
        continue;
      if (object.isIr() || (symbol.surelyUsed && !liveness_.mayDropPlainSections()) ||
          failsUnused(binding, name))
        uses.certain.push_back(name);
      else
        uses.doubtful.push_back(index);
    }
    if (!uses.doubtful.empty()) uses.firstGlobal = model_.store.sectionsOf(object).firstGlobal;
    return uses;
  }

  void checkObject(FileIndex file, const Uses& uses) {
    const Object& object = model_.objectOf(file);
    const bool isIr =
        object.isIr() || (object.hasFatLto && model_.options.gccPlugin && model_.traits.loadsPlugins);
    for (const NameId name : uses.certain) report(name, file, isIr && !isIndirect(name));
    if (uses.doubtful.empty()) return;
    llvm::BitVector doubtful(object.symbols.size());
    for (const uint32_t index : uses.doubtful) doubtful.set(index);
    liveness_.forEachRelocation(file, [&](const Section&, const Relocation& relocation) {
      const uint32_t index = relocation.symbol - uses.firstGlobal;
      if (index >= doubtful.size() || !doubtful.test(index)) return;
      doubtful.reset(index);
      report(liveness_.targetOf(file, object.symbols[index]), file, isIr);
    });
  }

  bool failsUnused(const Binding& binding, NameId name) const {
    return model_.traits.refusesUnusedHidden && (binding.nonDefault || failsForItsVersion(name)) &&
           !model_.options.gcSections && !binding.discarded;
  }

  /// In a program, the calls that fetch a thread-local address are rewritten to need no function.
  bool isRelaxedAway(NameId name) const {
    if (!model_.options.isProgram() && !model_.traits.relaxesTlsInLibraries) return false;
    const llvm::StringRef text = model_.text(name);
    return text == "__tls_get_addr" || text == "___tls_get_addr";
  }

  void checkLibrary(FileIndex file) {
    if (!librariesMustResolve()) return;
    for (const Symbol& symbol : model_.symbolsOf(file)) {
      if (symbol.isDefinition() || symbol.weak) continue;
      const NameId name = model_.targetInLibrary(symbol);
      const Binding& binding = result_.bindings.at(name);
      if (!binding.isDefined() && !isTolerated(name) && model_.failsInLibrary(binding, file))
        report(name, file, false);
    }
  }

  Model& model_;
  Liveness& liveness_;
  Resolution& result_;
  llvm::DenseMap<NameId, size_t> entries_;
};

}  // namespace

void checkUndefined(Model& model, Liveness& liveness) { UndefinedCheck(model, liveness).run(); }

}  // namespace linkdoctor
