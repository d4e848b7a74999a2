#include "linkdoctor/cli/analysis.h"

#include <array>
#include <map>

#include <llvm/ADT/STLExtras.h>

#include "cli/judgement.h"
#include "linkdoctor/diagnose/compile_findings.h"
#include "linkdoctor/diagnose/log_findings.h"
#include "linkdoctor/host/message.h"
#include "linkdoctor/host/parallel.h"
#include "linkdoctor/host/wording.h"

namespace linkdoctor {
namespace {

bool isSelected(const LinkStep& step, const std::vector<std::string>& targets) {
  if (targets.empty()) return true;
  const std::string output = tidyPath(step.output());
  const std::array names{output, fileName(output), tidyPath(pathIn(step.command.directory, output)),
                         step.target};
  return llvm::any_of(targets, [&](const std::string& target) {
    return llvm::any_of(names, [&](const std::string& name) {
      return name == tidyPath(target) || matchesGlob(tidyPath(target), name);
    });
  });
}

llvm::Expected<std::vector<const LinkStep*>> selectSteps(const Build& build, const AnalysisOptions& options) {
  std::vector<const LinkStep*> steps;
  for (const LinkStep& step : build.steps)
    if (isSelected(step, options.targets)) steps.push_back(&step);
  if (steps.empty() && !options.targets.empty())
    return failure("no link step matches --target {0}", listed(options.targets, 5, "or"));
  return steps;
}

/// Asks the drivers and reads the files. The files that commands name outright are read while the
/// first driver is still answering.
std::vector<Plan> prepare(const std::vector<const LinkStep*>& steps, const AnalysisOptions& options,
                          const Workspace& workspace) {
  std::vector<Plan> plans(steps.size());
  if (steps.empty()) return plans;
  const PlanSettings settings = planSettings(options, workspace);
  const auto plan = [&](size_t i) {
    if (steps[i]->unreadable.empty())
      plans[i] = makePlan(steps[i]->command, workspace.toolchain, settings);
    else
      plans[i] = {.directory = steps[i]->command.directory, .options = {.output = steps[i]->output()}};
  };
  std::vector<std::string> named;
  for (const LinkStep* step : steps)
    for (const Argument& argument : step->command.arguments)
      if (argument.role == Argument::Role::Input && !llvm::StringRef(argument.text).starts_with("-"))
        named.push_back(pathIn(step->command.directory, argument.text));
  named = workspace.store.largestFirst(std::move(named));
  inParallel(1 + named.size(),
             [&](size_t i) { i == 0 ? plan(0) : void(workspace.store.open(named[i - 1])); });

  std::vector<std::vector<std::string>> likely(steps.size());
  inParallel(steps.size(), [&](size_t i) {
    if (i > 0) plan(i);
    likely[i] = likelyInputs(plans[i], workspace.store);
  });
  std::vector<std::string> paths;
  for (std::vector<std::string>& own : likely) llvm::append_range(paths, own);
  paths = workspace.store.largestFirst(std::move(paths));
  inParallel(paths.size(), [&](size_t i) { workspace.store.open(paths[i]); });
  return plans;
}

/// One cause that breaks many links is one finding.
Report assemble(std::vector<Judgement> judgements) {
  Report report;
  std::map<std::string, size_t> known;
  for (Judgement& judgement : judgements) {
    for (Finding& finding : judgement.findings) {
      const auto [entry, isNew] = known.emplace(finding.rule + finding.message, report.findings.size());
      if (isNew) report.findings.push_back(std::move(finding));
      report.findings[entry->second].links.push_back(report.links.size());
    }
    report.links.push_back(std::move(judgement.link));
  }
  llvm::stable_sort(report.findings,
                    [](const Finding& a, const Finding& b) { return a.severity() < b.severity(); });
  return report;
}

}  // namespace

llvm::Expected<Report> analyze(const Build& build, const AnalysisOptions& options,
                               const Workspace& workspace) {
  auto selected = selectSteps(build, options);
  if (!selected) return selected.takeError();
  const std::vector<const LinkStep*>& steps = *selected;
  std::vector<Plan> plans = prepare(steps, options, workspace);
  std::vector<Judgement> judgements(steps.size());
  inParallel(steps.size(), [&](size_t i) {
    judgements[i] = judge(*steps[i], std::move(plans[i]), build, options, workspace);
    if (options.onJudged) options.onJudged(steps.size());
  });
  Report report = assemble(std::move(judgements));
  std::vector<Finding> earlier = checkCompilations(build, workspace.knowledge, workspace.toolchain);
  if (build.log && build.log->firstError) {
    Finding first = explainFirstError(*build.log, workspace.knowledge);
    // An object that did not compile is not missing for a reason of its own.
    std::erase_if(report.findings, [&](const Finding& finding) {
      const bool follows =
          finding.rule == "input-not-found" && llvm::StringRef(finding.message).contains(".o ");
      if (follows) llvm::append_range(first.links, finding.links);
      return follows;
    });
    if (earlier.empty() || !llvm::StringRef(build.log->firstError->text).contains("nvcc fatal"))
      earlier.insert(earlier.begin(), std::move(first));
  }
  report.findings.insert(report.findings.begin(), earlier.begin(), earlier.end());
  return report;
}

llvm::Expected<std::vector<AttemptPtr>> replaySteps(const Build& build, const AnalysisOptions& options,
                                                    const Workspace& workspace) {
  auto selected = selectSteps(build, options);
  if (!selected) return selected.takeError();
  const std::vector<const LinkStep*>& steps = *selected;
  std::vector<Plan> plans = prepare(steps, options, workspace);
  const Replayer replayer(
      workspace.toolchain, workspace.store, planSettings(options, workspace),
      {.isSdkLibrary = [&](llvm::StringRef name) { return workspace.knowledge.isSdkLibrary(name); }});
  std::vector<AttemptPtr> attempts(steps.size());
  inParallel(steps.size(),
             [&](size_t i) { attempts[i] = replayer.replay(steps[i]->command, std::move(plans[i])); });
  return attempts;
}

}  // namespace linkdoctor
