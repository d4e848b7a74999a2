#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>

#include "linkdoctor/host/message.h"
#include "resolve/checks.h"

namespace linkdoctor {

void checkWarnings(Model& model) {
  const LinkOptions& options = model.options;
  if (!options.fatalWarnings) return;
  Resolution& result = model.result;
  const auto warn = [&](FileIndex file, std::string text) {
    result.conflicts.push_back({Conflict::Kind::FatalWarning, 0, file, 0, std::move(text)});
  };

  const std::string entry = model.line.entry.empty() ? "_start" : model.line.entry;
  const bool wantsEntry =
      !model.line.entry.empty() || (options.isProgram() && model.traits.warnsOfDefaultEntry);
  if (wantsEntry && !llvm::isDigit(entry.front()) && !result.bindings.at(model.id(entry)).isDefined())
    warn(0, message("the entry symbol {0} is not defined", entry));
  for (const AbsentDependency& dependency : result.absentDependencies)
    warn(dependency.neededBy, message("{0}, which {1} needs, is not found", dependency.name,
                                      result.files[dependency.neededBy].name()));
  if (!model.traits.orderMatters) return;

  const auto hasStackNote = [&](FileIndex file) { return model.objectOf(file).hasStackNote; };
  const bool warnsOfStack = model.traits.warnsOfStack && !options.stackStated &&
                            model.line.target.machine == llvm::ELF::EM_X86_64 &&
                            llvm::any_of(result.loadOrder, hasStackNote);
  for (const FileIndex file : result.loadOrder) {
    const Participant& participant = result.files[file];
    if (warnsOfStack && participant.object->format == Object::Format::Relocatable && !hasStackNote(file))
      warn(file, message("{0} has no .note.GNU-stack section, which makes the stack executable",
                         participant.name()));
    for (const NameId name : participant.object->warnedSymbols)
      if (result.bindings.at(name).byObject && result.bindings.at(name).owner == file)
        warn(file, message("{0} warns against the use of {1}", participant.name(), model.text(name)));
  }
}

}  // namespace linkdoctor
