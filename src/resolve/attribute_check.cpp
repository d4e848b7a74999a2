#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "linkdoctor/host/message.h"
#include "resolve/checks.h"

namespace linkdoctor {
namespace {

void checkThreadLocals(Model& model) {
  if (model.mixedNames.empty()) return;
  llvm::DenseMap<NameId, Conflict> sides;
  for (const NameId name : model.mixedNames) sides[name] = {Conflict::Kind::ThreadLocal, name};
  for (const FileIndex file : model.result.loadOrder) {
    const bool isShared = model.objectOf(file).isShared();
    // GCC's LTO tables do not say which symbols are thread-local.
    if (model.objectOf(file).format == Object::Format::GccSlim) continue;
    for (const Symbol& symbol : model.symbolsOf(file)) {
      const auto side = sides.find(symbol.key());
      if (side == sides.end() || (isShared && model.result.bindings.at(symbol.key()).owner != file)) continue;
      if (symbol.type == Symbol::Type::ThreadLocal)
        side->second.file = file;
      else if (model.clashesWithThreadLocal(symbol))
        side->second.other = file;
    }
  }
  for (const NameId name : model.mixedNames)
    if (Conflict& conflict = sides[name]; conflict.file != 0 && conflict.other != 0)
      model.result.conflicts.push_back(std::exchange(conflict, {}));
}

/// A program's symbol that a shared library calls must be exported.
void checkExports(Model& model, Liveness& liveness) {
  Resolution& result = model.result;
  for (const NameId name : result.referenced) {
    const Binding& binding = result.bindings.at(name);
    if (!binding.byLibraryStrongly || !binding.isInOutput() || (binding.owner == 0 && !binding.scripted) ||
        !model.isLocalized(name))
      continue;
    Unresolved symbol{name, Unresolved::Cause::NotExported, {}, binding.owner, !liveness.isLive(name)};
    for (const FileIndex file : result.loadOrder) {
      const auto needsIt = [&](const Symbol& own) {
        return !own.isDefinition() && !own.weak && model.targetInLibrary(own) == name;
      };
      if (model.objectOf(file).isShared() && llvm::any_of(model.symbolsOf(file), needsIt) &&
          model.failsIfNotExported(name, file, liveness.isLive(name)))
        symbol.referrers.push_back(file);
    }
    if (!symbol.referrers.empty()) result.unresolved.push_back(std::move(symbol));
  }
}

void checkDefinedVersions(Model& model) {
  for (const FileIndex file : model.result.loadOrder) {
    if (!model.objectOf(file).hasVersions) continue;
    for (const Symbol& symbol : model.symbolsOf(file)) {
      if (symbol.versioned == 0 || !symbol.isDefinition() ||
          model.result.bindings.at(symbol.key()).owner != file)
        continue;
      if (!model.traits.checksExcludedVersions && model.isExcluded(file)) continue;
      if (!llvm::is_contained(model.line.versions.versions, model.text(symbol.versioned).split('@').second))
        model.result.conflicts.push_back({Conflict::Kind::UnknownVersion, symbol.versioned, file});
    }
  }
}

void checkVersionScriptNames(Model& model) {
  const bool isStrict = model.traits.scriptNames == Traits::ScriptNames::ByDefault;
  if (model.options.undefinedVersion.value_or(!isStrict) ||
      model.traits.scriptNames == Traits::ScriptNames::Unchecked)
    return;
  llvm::DenseSet<NameId> versioned;
  for (const FileIndex file : model.result.loadOrder)
    if (model.objectOf(file).hasVersions)
      for (const Symbol& symbol : model.symbolsOf(file))
        if (symbol.versioned != 0 && symbol.isDefinition()) versioned.insert(symbol.name);
  for (const SymbolPattern& pattern : model.line.versions.patterns) {
    if (!pattern.isExact || pattern.isDemangled || (pattern.isLocal && !isStrict)) continue;
    const NameId name = model.id(pattern.text);
    const Binding& binding = model.result.bindings.at(name);
    if (binding.isInOutput() || binding.state == Binding::State::Lazy || versioned.contains(name)) continue;
    if (model.options.undefinedVersion.has_value() || model.plan.linker.isAtLeast(16))
      model.result.conflicts.push_back(
          {Conflict::Kind::AbsentExport, name, 0, 0, message("{0}:{1}", pattern.file, pattern.line)});
  }
}

}  // namespace

void checkAttributes(Model& model, Liveness& liveness) {
  checkThreadLocals(model);
  if (model.options.kind == OutputKind::Relocatable) return;
  checkExports(model, liveness);
  if (model.options.kind == OutputKind::Shared) checkDefinedVersions(model);
  checkVersionScriptNames(model);
  if (model.options.kind == OutputKind::Shared && model.traits.refusesPreinitInLibrary)
    for (const FileIndex file : model.result.loadOrder)
      if (model.objectOf(file).hasPreinitializer)
        model.result.conflicts.push_back({Conflict::Kind::ProgramOnly, 0, file});
}

}  // namespace linkdoctor
