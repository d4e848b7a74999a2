#include "linkdoctor/cli/analysis.h"

#include <array>
#include <map>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "cli/judgement.h"
#include "linkdoctor/command/option_table.h"
#include "linkdoctor/diagnose/compile_findings.h"
#include "linkdoctor/diagnose/log_findings.h"
#include "linkdoctor/host/message.h"
#include "linkdoctor/host/parallel.h"
#include "linkdoctor/host/wording.h"
#include "linkdoctor/resolve/read_ahead.h"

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

/// Asks the drivers and reads the files. What does not depend on a driver's answer is done meanwhile.
std::vector<Plan> prepare(const std::vector<const LinkStep*>& steps, const AnalysisOptions& options,
                          const Workspace& workspace) {
  std::vector<Plan> plans(steps.size());
  const auto askDrivers = [&] {
    const PlanSettings settings = planSettings(options, workspace);
    inParallel(steps.size(), [&](size_t i) {
      const LinkStep& step = *steps[i];
      plans[i] = step.unreadable.empty()
                     ? makePlan(step.command, workspace.toolchain, settings)
                     : Plan{.directory = step.command.directory, .options = {.output = step.output()}};
      std::vector<std::string> likely;
      addLikelyFiles(plans[i], workspace.store, likely);
      readAhead(std::move(likely), workspace.store);
    });
  };
  const auto workMeanwhile = [&] {
    prepareOptionTable();
    workspace.rules.knowledge();
    std::vector<std::string> named;
    for (const LinkStep* step : steps) addNamedFiles(step->command, named);
    readAhead(std::move(named), workspace.store);
  };
  inParallel(2, [&](size_t i) { i == 0 ? askDrivers() : workMeanwhile(); });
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
  std::vector<Finding> earlier = checkCompilations(build, workspace.rules.knowledge(), workspace.toolchain);
  if (build.log && build.log->firstError) {
    Finding first = explainFirstError(*build.log, workspace.rules.knowledge());
    // An object that did not compile is not missing for a reason of its own.
    std::erase_if(report.findings, [&](const Finding& finding) {
      const bool follows = llvm::is_contained({".o", ".obj"}, llvm::sys::path::extension(finding.absentFile));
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
      {.isSdkLibrary = [&](llvm::StringRef name) { return workspace.rules.knowledge().isSdkLibrary(name); }});
  std::vector<AttemptPtr> attempts(steps.size());
  inParallel(steps.size(),
             [&](size_t i) { attempts[i] = replayer.replay(steps[i]->command, std::move(plans[i])); });
  return attempts;
}

}  // namespace linkdoctor
