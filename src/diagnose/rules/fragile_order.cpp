#include <llvm/ADT/STLExtras.h>

#include "diagnose/order_findings.h"
#include "diagnose/phrases.h"
#include "diagnose/rules.h"

namespace linkdoctor {

Outcome fragileOrder(const Inquiry& inquiry) {
  Outcome outcome;
  const Attempt& attempt = inquiry.attempt;
  const Linker linker = attempt.plan.linker.kind;
  const auto isAlwaysKept = [](const Input& input) {
    return input.arguments.isUsers() && input.isShared() && !input.state.asNeeded;
  };
  if (inquiry.options().kind == OutputKind::Relocatable ||
      (linker == Linker::Bfd && llvm::none_of(attempt.line.inputs, isAlwaysKept)) ||
      (linker == Linker::Lld && inquiry.step.mayBeDeduplicated))
    return outcome;

  const Replayer portable = inquiry.replayer.viewed(Replayer::View::Portable);
  const AttemptPtr elsewhere = portable.replay(attempt.command);
  const auto analysis = analyzeOrder(*elsewhere, inquiry.store());
  if (!analysis) return outcome;
  // What is undefined here as well is no matter of the linker.
  const auto isMetHere = [&](NameId name) { return inquiry.resolution().bindings.at(name).isDefined(); };
  auto reordering = mendOrder(*elsewhere, *analysis, portable);
  if (reordering) {
    reordering->attempt = inquiry.replayer.replay(reordering->attempt->command);
    reordering->changes = changesBetween(attempt, *reordering->attempt);
    if (!reordering->attempt->links()) reordering.reset();
  }

  for (const OrderFault& fault : faultsOf(*analysis)) {
    if (llvm::none_of(fault.symbols, isMetHere)) continue;
    const bool isShared = fault.kind == OrderFault::Kind::Shared;
    const std::string place =
        fault.providers.size() == 1
            ? message("{0} stands before {1}, which needs it", fault.provider, fault.user)
            : message("{0} stand before what needs them", listed(fault.providers, 3));
    Finding& finding = outcome.add("fragile-order", message("{0}; {1}", place,
                                                            isShared ? "GNU ld with --as-needed would drop it"
                                                                     : "GNU ld would not look back"));
    finding.consequence = message("it links here, but {0} {1}", stayUndefined(fault.symbols.size()),
                                  isShared ? "with GCC on Debian and Ubuntu" : "under GNU ld");
    showOrderFault(inquiry, *analysis, fault, finding);
    if (reordering) describeReordering(inquiry, *reordering, finding);
  }
  if (reordering && !outcome.findings.empty()) {
    outcome.mended = reordering->attempt;
    outcome.isSafe = reordering->changes.empty();
  }
  return outcome;
}

}  // namespace linkdoctor
