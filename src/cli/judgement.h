#pragma once

#include "linkdoctor/cli/analysis.h"

namespace linkdoctor {

struct Judgement {
  LinkReport link;
  std::vector<Finding> findings;
};

/// The verdict and the findings of one step, whose plan is made.
Judgement judge(const LinkStep& step, Plan plan, const Build& build, const AnalysisOptions& options,
                const Workspace& workspace);

PlanSettings planSettings(const AnalysisOptions& options, const Workspace& workspace);

}  // namespace linkdoctor
