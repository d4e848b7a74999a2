#include <llvm/ADT/STLExtras.h>

#include "resolve/checks.h"

namespace linkdoctor {
namespace {

std::unique_ptr<Model> modelFor(const Plan& plan, const Line& line, const FileStore& store) {
  switch (plan.linker.kind) {
    case Linker::Gold: return makeGoldModel(plan, line, store);
    case Linker::Lld: return makeLldModel(plan, line, store);
    case Linker::Mold: return makeMoldModel(plan, line, store);
    case Linker::LldLink:
    case Linker::Link: return makeMicrosoftModel(plan, line, store);
    case Linker::Mingw: return makeMingwModel(plan, line, store);
    case Linker::Bfd: break;
  }
  return makeBfdModel(plan, line, store);
}

void keepLibrariesOfLiveCode(Model& model, Liveness& liveness) {
  Resolution& result = model.result;
  const auto keeps = [&](NameId name) {
    const Binding& binding = result.bindings.at(name);
    return binding.state == Binding::State::Shared && !binding.weak && !result.files[binding.owner].kept;
  };
  for (const FileIndex file : result.loadOrder) {
    const Object& object = model.objectOf(file);
    if (object.isShared()) continue;
    const auto keep = [&](const Symbol& symbol) {
      if (const NameId name = liveness.targetOf(file, symbol); keeps(name))
        result.files[result.bindings.at(name).owner].kept = true;
    };
    if (object.isIr()) llvm::for_each(object.symbols, keep);
    if (llvm::none_of(object.symbols,
                      [&](const Symbol& symbol) { return keeps(liveness.targetOf(file, symbol)); }))
      continue;
    const uint32_t firstGlobal = model.store.sectionsOf(object).firstGlobal;
    liveness.forEachRelocation(file, [&](const Section&, const Relocation& relocation) {
      if (relocation.symbol >= firstGlobal) keep(object.symbols[relocation.symbol - firstGlobal]);
    });
  }
}

}  // namespace

Resolution resolve(const Plan& plan, const Line& line, const FileStore& store) {
  const std::unique_ptr<Model> model = modelFor(plan, line, store);
  model->select();
  defineScriptSymbols(*model);
  model->keepLibraries();
  Liveness liveness(*model);
  checkInputs(*model);
  if (plan.linker.kind == Linker::Mingw && plan.options.kind != OutputKind::Relocatable)
    checkUndefined(*model, liveness);
  if (!plan.isForElf()) return std::move(model->result);
  if (plan.options.kind != OutputKind::Relocatable) {
    defineLinkerSymbols(*model, liveness);
    if (plan.options.gcSections && model->dropsLibrariesOfDeadCode())
      keepLibrariesOfLiveCode(*model, liveness);
    checkUndefined(*model, liveness);
    checkRelocations(*model, liveness);
  }
  checkAttributes(*model, liveness);
  checkWarnings(*model);

  Resolution& result = model->result;
  if (plan.options.ignoreErrors) {
    std::erase_if(result.unresolved,
                  [](const Unresolved& symbol) { return symbol.cause == Unresolved::Cause::Absent; });
    std::erase_if(result.conflicts,
                  [](const Conflict& conflict) { return conflict.kind == Conflict::Kind::Duplicate; });
  }
  return std::move(result);
}

}  // namespace linkdoctor
