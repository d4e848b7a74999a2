#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/BinaryFormat/ELF.h>

#include "resolve/checks.h"

namespace linkdoctor {
namespace {

using State = Binding::State;

class RelocationCheck {
 public:
  RelocationCheck(Model& model, Liveness& liveness)
      : model_(model), liveness_(liveness), options_(model.options) {
    for (const Unresolved& symbol : model.result.unresolved) undefined_.insert(symbol.name);
    const bool textIsWritable =
        options_.textRelocations.value_or(model.traits.allowsTextRelocations &&
                                          !(options_.fatalWarnings && model.traits.warnsOfTextRelocations));
    if (options_.isPositionIndependent() && !options_.allowOverflow) refuse(RelocationKind::Narrow);
    if (options_.isPositionIndependent() && !textIsWritable) refuse(RelocationKind::Pointer);
    if (options_.kind == OutputKind::Shared) refuse(RelocationKind::LocalExec);
  }

  void check(FileIndex file) {
    const Object& object = model_.objectOf(file);
    // LTO generates the code anew, fit for the output.
    if (object.hasFatLto && options_.gccPlugin && model_.traits.loadsPlugins) return;
    if ((object.rigidRelocations & refused_) == 0 && llvm::none_of(object.directUses, [&](uint32_t index) {
          return isOutOfReach(file, object.symbols[index]);
        }))
      return;
    const Sections& all = model_.store.sectionsOf(object);
    bool isReported = false;
    liveness_.forEachRelocation(file, [&](const Section& section, const Relocation& relocation) {
      const Symbol* global = relocation.symbol < all.firstGlobal
                                 ? nullptr
                                 : &object.symbols[relocation.symbol - all.firstGlobal];
      if (isReported || !section.allocated || !fails(file, section, relocation, global)) return;
      isReported = true;
      model_.result.conflicts.push_back({Conflict::Kind::NotPic, global != nullptr ? global->key() : 0, file,
                                         0, relocationName(object.target.machine, relocation.type)});
    });
  }

 private:
  void refuse(RelocationKind kind) { refused_ |= static_cast<uint8_t>(kind); }

  bool fails(FileIndex file, const Section& section, const Relocation& relocation,
             const Symbol* global) const {
    const Target& target = model_.objectOf(file).target;
    const RelocationKind kind = relocationKinds(target.machine, target.is64)[relocation.type];
    if (kind == RelocationKind::Direct)
      return global != nullptr && isOutOfReach(file, *global) &&
             !(section.writable && model_.traits.defersWritableDistance);
    if ((static_cast<uint8_t>(kind) & refused_) == 0 || (kind == RelocationKind::Pointer && section.writable))
      return false;
    if (kind == RelocationKind::LocalExec) return true;
    if (global == nullptr)
      return model_.store.sectionsOf(model_.objectOf(file)).symbols[relocation.symbol].traits.kind !=
             Symbol::Kind::Absolute;
    // A constant is the same wherever the output is loaded.
    const NameId name = liveness_.targetOf(file, *global);
    const Binding& binding = model_.result.bindings.at(name);
    if (!binding.isDefined())
      return binding.weak ? model_.traits.refusesWeakAddress || isPreemptible(name)
                          : !isReportedUndefined(name);
    if (binding.state == State::Shared && options_.isProgram() && model_.traits.takesImportsForFixed)
      return false;
    const Symbol* definition = model_.result.definitionOf(name);
    const bool isConstant =
        definition != nullptr ? definition->kind == Symbol::Kind::Absolute : binding.constant;
    return !isConstant || isPreemptible(name);
  }

  bool isReportedUndefined(NameId name) const { return undefined_.contains(name); }

  /// Whether another module's definition may take the place of this one when the program runs.
  bool isPreemptible(NameId name) const {
    const Binding& binding = model_.result.bindings.at(name);
    if (options_.kind != OutputKind::Shared || binding.nonDefault) return false;
    if (!binding.isInOutput()) return true;
    const Symbol* definition = model_.result.definitionOf(name);
    if ((definition == nullptr && !binding.scripted) || model_.isLocalized(name)) return false;
    const bool bindsLocally =
        options_.symbolic || model_.line.hasDynamicList ||
        (options_.symbolicFunctions && definition != nullptr && definition->type == Symbol::Type::Function);
    return !bindsLocally || model_.line.exports.match(model_.text(name)) != nullptr;
  }

  /// Whether the distance to a symbol is unknown when the link ends.
  bool isOutOfReach(FileIndex file, const Symbol& symbol) const {
    const NameId name = liveness_.targetOf(file, symbol);
    const Binding& binding = model_.result.bindings.at(name);
    const Symbol* definition = model_.result.definitionOf(name);
    // A constant stays where it is when the output moves.
    const bool isConstant = definition != nullptr
                                ? binding.isInOutput() && definition->kind == Symbol::Kind::Absolute
                                : binding.constant && model_.traits.scriptConstantsAreFixed;
    if (isConstant && options_.isPositionIndependent() && !model_.traits.takesConstantsForNear) return true;
    if (options_.isProgram() && binding.isInOutput()) return false;
    const bool isFunction = definition != nullptr && definition->type == Symbol::Type::Function;
    if (options_.kind == OutputKind::Shared) {
      if (!binding.isDefined() && isReportedUndefined(name)) return false;
      // A hidden name that may stay undefined is left to the loader like any other.
      if (!binding.isDefined() && !binding.weak && !model_.traits.hiddenMustBeDefined) return true;
      return isPreemptible(name) && !(isFunction && model_.traits.callsThroughPlt);
    }
    if (binding.state == State::Shared && !isFunction) return !options_.copyRelocations;
    if (options_.kind != OutputKind::Pie || model_.line.target.machine != llvm::ELF::EM_X86_64) return false;
    return model_.isBeyondPie(binding, isReportedUndefined(name));
  }

  Model& model_;
  Liveness& liveness_;
  const LinkOptions& options_;
  llvm::DenseSet<NameId> undefined_;
  uint8_t refused_ = 0;
};

/// A script's /DISCARD/ takes sections from under the code that uses them.
void checkDiscarded(Model& model, Liveness& liveness, FileIndex file) {
  const Object& object = model.objectOf(file);
  const Sections& all = model.store.sectionsOf(object);
  bool isReported = false;
  liveness.forEachRelocation(file, [&](const Section& section, const Relocation& relocation) {
    if (isReported || !section.allocated || section.name().starts_with(".gcc_except_table")) return;
    FileIndex home = file;
    const PlacedSymbol* target = &all.symbols[relocation.symbol];
    if (relocation.symbol >= all.firstGlobal) {
      const Binding& binding = model.result.bindings.at(
          liveness.targetOf(file, object.symbols[relocation.symbol - all.firstGlobal]));
      if (binding.state != State::Defined || binding.owner == 0) return;
      home = binding.owner;
      target = model.store.sectionsOf(model.objectOf(home)).global(binding.symbol);
    }
    if (target == nullptr || target->section == 0) return;
    const Section& place = model.store.sectionsOf(model.objectOf(home)).sections[target->section];
    isReported = liveness.isDiscarded(home, place);
    if (isReported)
      model.result.conflicts.push_back({Conflict::Kind::Discarded,
                                        target->name().empty() ? 0 : model.id(target->name()), file, home,
                                        place.name().str()});
  });
}

}  // namespace

void checkRelocations(Model& model, Liveness& liveness) {
  RelocationCheck check(model, liveness);
  for (const FileIndex file : model.result.loadOrder) {
    const Object& object = model.objectOf(file);
    if (object.format != Object::Format::Relocatable || !object.target.fits(model.line.target)) continue;
    check.check(file);
    const auto isLost = [&](uint32_t group) {
      return model.result.bindings.at(object.groups[group - 1]).groupOwner != file;
    };
    if (model.traits.checksDiscardedLocals &&
        (liveness.discardsSections() || llvm::any_of(object.groupsUsedFromOutside, isLost)))
      checkDiscarded(model, liveness, file);
  }
}

}  // namespace linkdoctor
