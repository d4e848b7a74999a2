#include "repair/rearrangement.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"
#include "linkdoctor/host/wording.h"

namespace linkdoctor {
namespace {

/// The state at the new place, with those flags of the old one that affect the input.
InputState stateFor(llvm::ArrayRef<const Input*> inputs, const InputState& old, InputState wanted) {
  for (const Input* input : inputs) {
    if (input->isArchive()) wanted.wholeArchive = old.wholeArchive;
    if (input->isShared() || input->wasSearched) wanted.staticOnly = old.staticOnly;
    if (input->isShared()) {
      wanted.asNeeded = old.asNeeded;
      wanted.copyNeeded = old.copyNeeded;
    }
  }
  return wanted;
}

bool changesState(const Attempt& attempt, size_t at) {
  const Argument& argument = attempt.command.arguments[at];
  return argument.role == Argument::Role::ForLinker &&
         (llvm::StringRef(argument.text).ends_with("-state") ||
          llvm::StringRef(argument.text).ends_with("as-needed") ||
          attempt.plan.stateBefore[at] != attempt.plan.stateBefore[at + 1]);
}

/// An input together with the flags that are switched for it alone, as in `-Bstatic -lx -Bdynamic`.
ArgumentRange withOwnScope(const Attempt& attempt, ArgumentRange input) {
  const Arguments& arguments = attempt.command.arguments;
  const auto depthChange = [&](size_t at) {
    const llvm::StringRef text = arguments[at].text;
    return static_cast<int>(text.ends_with("push-state")) - static_cast<int>(text.ends_with("pop-state"));
  };
  int opened = 0;
  for (size_t first = input.first;
       first > 0 && changesState(attempt, first - 1) && depthChange(first - 1) >= 0;) {
    int depth = opened += depthChange(--first);
    for (size_t end = input.end();
         end < arguments.size() && changesState(attempt, end) && depthChange(end) <= 0;) {
      depth += depthChange(end++);
      if (depth == 0 && attempt.plan.stateBefore[first] == attempt.plan.stateBefore[end])
        return {first, end - first};
    }
  }
  return input;
}

/// Takes a unit's inputs along, one by one. Other flags inside a group stay where they are.
void carry(const Attempt& attempt, Edit& edit, const Unit& unit, size_t place, const Move& move) {
  llvm::ArrayRef<const Input*> rest = unit.inputs;
  while (!rest.empty()) {
    const ArgumentRange input = rest.front()->arguments;
    const auto own = rest.take_while([&](const Input* next) { return next->arguments.first == input.first; });
    rest = rest.drop_front(own.size());
    const bool isMark =
        llvm::any_of(unit.marks, [&](ArgumentRange mark) { return mark.first == input.first; });
    const ArgumentRange range = isMark ? input : withOwnScope(attempt, input);
    if (!move.asCopy) edit.remove(range);
    if (isMark && move.asGroup) continue;
    const InputState& old = edit.stateAt(range.first);
    edit.insertInState(place, edit.copyOf(range),
                       range.count > input.count ? old : stateFor(own, old, edit.stateAt(place)));
  }
}

/// The anchor stays, and becomes part of the group.
void gather(const Attempt& attempt, Edit& edit, const std::vector<Unit>& units, const Move& move) {
  const ArgumentRange anchor = withOwnScope(attempt, units[move.anchor].arguments);
  for (const ArgumentRange mark : units[move.anchor].marks) edit.remove(mark);
  edit.insert(anchor.first, edit.forLinker({"--start-group"}));
  for (const size_t unit : move.units)
    if (unit != move.anchor)
      carry(attempt, edit, units[unit], unit < move.anchor ? anchor.first : anchor.end(), move);
  edit.insert(anchor.end(), edit.forLinker({"--end-group"}));
}

std::string nameOf(const Attempt& attempt, const Unit& unit) {
  const auto* file =
      llvm::find_if(llvm::ArrayRef(unit.inputs), [](const Input* input) { return input->file != nullptr; });
  const Input& input = **(file != llvm::ArrayRef(unit.inputs).end() ? file : unit.inputs.data());
  std::string name;
  for (size_t at = input.arguments.first; at < input.arguments.end(); ++at)
    name += attempt.command.arguments[at].text;
  return (unit.marks.empty() ? "" : "the group with ") + fileName(name);
}

}  // namespace

Command rearranged(const Attempt& attempt, const std::vector<Unit>& units, const std::vector<Move>& moves) {
  Edit edit(attempt);
  for (const Move& move : moves) {
    if (!move.asCopy && llvm::is_contained(move.units, move.anchor)) {
      gather(attempt, edit, units, move);
      continue;
    }
    const ArgumentRange anchor = withOwnScope(attempt, units[move.anchor].arguments);
    const size_t place = move.behind ? anchor.end() : anchor.first;
    if (move.asGroup) edit.insert(place, edit.forLinker({"--start-group"}));
    for (const size_t unit : move.units) carry(attempt, edit, units[unit], place, move);
    if (move.asGroup) edit.insert(place, edit.forLinker({"--end-group"}));
  }
  return edit.result();
}

std::string describe(const Attempt& attempt, const std::vector<Unit>& units, const Move& move) {
  std::vector<std::string> names;
  names.reserve(move.units.size());
  for (const size_t unit : move.units) names.push_back(nameOf(attempt, units[unit]));
  const std::string list = listed(names, 4);
  if (!move.asCopy && llvm::is_contained(move.units, move.anchor))
    return message("put {0} in one group", list);
  return message("{0} {1}{2} {3} {4}", move.asCopy ? "repeat" : "move", list,
                 move.asGroup ? " as a group" : "", move.behind ? "behind" : "before",
                 nameOf(attempt, units[move.anchor]));
}

}  // namespace linkdoctor
