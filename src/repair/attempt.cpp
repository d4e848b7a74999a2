#include "linkdoctor/repair/attempt.h"

#include <set>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace linkdoctor {

Replayer Replayer::viewed(View view) const {
  Replayer other = *this;
  other.view_ = view;
  other.settings_.asNeededByDefault = view == View::Portable;
  return other;
}

AttemptPtr Replayer::replay(Command command) const {
  Plan plan = makePlan(command, *toolchain_, settings_);
  return replay(std::move(command), std::move(plan));
}

AttemptPtr Replayer::replay(Command command, Plan plan) const {
  if (view_ != View::AsWritten) {
    plan.options.reportObjects = true;
    plan.options.onlyWarn = false;
  }
  if (view_ == View::Portable && plan.linker.kind != Linker::Bfd) {
    plan.options.llvmPlugin |= plan.linker.kind == Linker::Lld;
    plan.linker = {Linker::Bfd};
  }
  auto attempt = std::make_shared<Attempt>();
  attempt->command = std::move(command);
  attempt->plan = std::move(plan);
  if (!attempt->plan.isComplete) return attempt;
  attempt->line = locateInputs(attempt->plan, *store_, surroundings_);
  attempt->resolution = resolve(attempt->plan, attempt->line, *store_);
  llvm::append_range(attempt->line.absent, attempt->resolution.absent);
  llvm::append_range(attempt->line.due, attempt->resolution.due);
  llvm::append_range(attempt->line.assumed, attempt->resolution.assumed);
  return attempt;
}

bool isNoWorse(const Attempt& candidate, const Attempt& yardstick) {
  if (!candidate.isWhole() || candidate.plan.faults.size() > yardstick.plan.faults.size() ||
      candidate.line.absent.size() > yardstick.line.absent.size() ||
      candidate.line.bad.size() > yardstick.line.bad.size() ||
      candidate.resolution.bad.size() > yardstick.resolution.bad.size())
    return false;
  llvm::DenseSet<NameId> open;
  for (const Unresolved& symbol : yardstick.resolution.unresolved) open.insert(symbol.name);
  std::set<std::pair<Conflict::Kind, NameId>> conflicts;
  for (const Conflict& conflict : yardstick.resolution.conflicts)
    conflicts.emplace(conflict.kind, conflict.name);
  return llvm::all_of(candidate.resolution.unresolved,
                      [&](const Unresolved& symbol) { return open.contains(symbol.name); }) &&
         llvm::all_of(candidate.resolution.conflicts, [&](const Conflict& conflict) {
           return conflicts.contains({conflict.kind, conflict.name});
         });
}

}  // namespace linkdoctor
