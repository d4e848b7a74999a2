#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "linkdoctor/host/words.h"
#include "resolve/checks.h"
#include "resolve/search_path.h"

namespace linkdoctor {
namespace {

using Kind = ScriptStatement::Kind;
using State = Binding::State;

constexpr llvm::StringLiteral kAlways =
    "_GLOBAL_OFFSET_TABLE_ __ehdr_start .TOC. _gp _gp_disp __gnu_local_gp __global_pointer$ _SDA_BASE_";
constexpr llvm::StringLiteral kOfDefaultLayout = "_end end _etext etext _edata edata __bss_start";
constexpr llvm::StringLiteral kOfPrograms =
    "__executable_start __preinit_array_start __preinit_array_end __init_array_start __init_array_end "
    "__fini_array_start __fini_array_end";
constexpr llvm::StringLiteral kOfFixedPrograms =
    "__rela_iplt_start __rela_iplt_end __rel_iplt_start __rel_iplt_end";

bool isLinkersOwn(const Model& model, llvm::StringRef name) {
  // GNU ld gets most of these from its built-in script, which -T replaces.
  const bool areScripted = model.traits.hasBuiltInScript;
  if (isListed(kAlways, name) || (name == "_DYNAMIC" && model.isDynamic())) return true;
  const bool hasOwnLayout = !model.line.layoutScript.empty();
  if (areScripted && hasOwnLayout) return false;
  if (isListed(kOfDefaultLayout, name)) return !hasOwnLayout || model.traits.keepsLayoutSymbols;
  return isListed(model.traits.ownSymbols, name) ||
         (isListed(kOfPrograms, name) && (!areScripted || model.options.isProgram())) ||
         (isListed(kOfFixedPrograms, name) && model.options.kind == OutputKind::Executable);
}

bool boundsLiveSection(const Model& model, Liveness& liveness, llvm::StringRef name) {
  if (!name.consume_front("__start_") && !name.consume_front("__stop_")) return false;
  const bool mayVanish =
      model.options.gcSections &&
      model.options.startStopGc.value_or(model.traits.namedSections == Traits::NamedSections::Collected);
  return llvm::any_of(model.result.loadOrder, [&](FileIndex file) {
    const Object& object = model.objectOf(file);
    if (!llvm::is_contained(object.identifierSections, name)) return false;
    if (!mayVanish) return true;
    return llvm::any_of(llvm::enumerate(model.store.sectionsOf(object).sections), [&](const auto& section) {
      return section.value().name() == name && liveness.isLive(file, section.index());
    });
  });
}

/// Such a symbol may lie in an LTO file, whose sections are not known before code is generated.
bool mayBoundIrSection(const Model& model, llvm::StringRef name) {
  if (!name.consume_front("__start_") && !name.consume_front("__stop_")) return false;
  return llvm::any_of(model.result.loadOrder, [&](FileIndex file) { return model.objectOf(file).isIr(); });
}

}  // namespace

void defineScriptSymbols(Model& model) {
  std::vector<const ScriptStatement*> waiting;
  for (const Input& input : model.line.inputs)
    if (input.statement != nullptr && input.statement->kind != Kind::Extern)
      waiting.push_back(input.statement);
  const auto apply = [&](const ScriptStatement* statement) {
    if (statement->kind != Kind::Use) {
      Binding& binding = model.result.bindings[model.id(statement->name)];
      const bool isWanted = (binding.listed || binding.state == State::Lazy) && !binding.isInOutput();
      if (statement->kind == Kind::Provide && !isWanted && !binding.scripted) return false;
      Model::bindToLinker(binding);
      binding.scripted = true;
      binding.hidden |= statement->hidden;
      binding.constant = statement->isConstant;
    }
    for (const std::string& use : statement->uses) {
      const NameId name =
          model.traits.wrapsLateUses ? model.result.targetOf(Symbol{.name = model.id(use)}) : model.id(use);
      model.expressionUses.push_back(name);
      model.mention(name).demanded = true;
    }
    return true;
  };
  // One PROVIDE may be what calls for another.
  while (std::erase_if(waiting, apply) > 0) {
  }
}

void defineLinkerSymbols(Model& model, Liveness& liveness) {
  if (model.options.gcSections) model.afterCollecting([&](NameId name) { return liveness.isLive(name); });
  std::vector<NameId> open;
  for (const NameId name : model.result.referenced) {
    Binding& binding = model.result.bindings[name];
    if (binding.isDefined()) continue;
    const llvm::StringRef text = model.text(name);
    if (isLinkersOwn(model, text) || boundsLiveSection(model, liveness, text)) {
      Model::bindToLinker(binding);
    } else if (!binding.weak && mayBoundIrSection(model, text)) {
      Model::bindToLinker(binding);
      model.result.unmodelled.push_back(text.str() +
                                        " needs a section that only link-time optimisation can produce");
    } else if (!binding.weak && text.starts_with("_")) {
      open.push_back(name);
    }
  }
  // Each machine's built-in script has a few symbols of its own.
  if (open.empty() || (!model.reportsObjects() && !model.reportsLibraries())) return;
  if (const auto script = builtInScript(model.plan, model.line))
    for (const ScriptStatement& statement : script->statements)
      if (statement.kind == Kind::Assign || statement.kind == Kind::Provide)
        if (const NameId name = model.id(statement.name); llvm::is_contained(open, name))
          Model::bindToLinker(model.result.bindings[name]);
}

}  // namespace linkdoctor
