#include "cli/query_commands.h"

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/wording.h"
#include "linkdoctor/report/queries.h"

namespace linkdoctor {
namespace {

std::string gapIn(const Attempt& attempt) {
  if (!attempt.plan.unmodelled.empty()) return attempt.plan.unmodelled.front();
  if (!attempt.plan.isComplete) return "its linker's line is not known";
  if (!attempt.plan.sources.empty()) return attempt.plan.sources.front() + " is a source file";
  if (!attempt.line.absent.empty()) return attempt.line.absent.front().name + " is not there";
  return attempt.line.bad.empty() ? "" : attempt.line.bad.front().path + " cannot be used";
}

void admitGap(const Attempt& attempt, llvm::raw_ostream& errors) {
  if (const std::string gap = gapIn(attempt); !gap.empty())
    errors << "linkdoctor: "
           << shortened(message("the answer for {0} is incomplete: {1}", attempt.plan.options.output, gap))
           << '\n';
}

}  // namespace

llvm::Expected<int> printWhy(const Request& request, llvm::ArrayRef<AttemptPtr> attempts,
                             const Workspace& workspace, llvm::raw_ostream& out, llvm::raw_ostream& errors) {
  bool isKnown = false;
  for (const AttemptPtr& attempt : attempts) {
    admitGap(*attempt, errors);
    isKnown |= writeWhy(request.text, *attempt, workspace.store.names(), out);
  }
  if (!isKnown) return failure("no link has a symbol, member or library called {0}", request.text);
  return 0;
}

llvm::Expected<int> printGraph(const Request& request, llvm::ArrayRef<AttemptPtr> attempts,
                               const Workspace& workspace, llvm::raw_ostream& out,
                               llvm::raw_ostream& errors) {
  std::vector<std::string> outputs;
  for (const AttemptPtr& attempt : attempts) outputs.push_back(attempt->plan.options.output);
  if (outputs.size() != 1)
    return failure("a graph shows one link; choose {0} with --target", listed(outputs, 5, "or"));
  const Attempt& attempt = *attempts.front();
  if (!attempt.plan.isComplete) return failure("{0} cannot be drawn: {1}", outputs.front(), gapIn(attempt));
  admitGap(attempt, errors);
  auto graph = libraryGraphOf(attempt, request.scope, workspace.store);
  if (!graph) return graph.takeError();
  if (auto error =
          writeGraph(*graph, request.format, request.scope.isWhole, workspace.toolchain.environment(), out))
    return error;
  return 0;
}

}  // namespace linkdoctor
