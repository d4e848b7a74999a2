#pragma once

#include <string>
#include <vector>

#include "linkdoctor/diagnose/catalog.h"
#include "linkdoctor/diagnose/finding.h"
#include "linkdoctor/knowledge/knowledge.h"
#include "linkdoctor/repair/attempt.h"

namespace linkdoctor {

/// What a diagnosis may consult beyond the link itself.
struct Surroundings {
  const LinkStep& step;
  const Replayer& replayer;
  const Knowledge& knowledge;
  const Catalog& catalog;
  const Products* products = nullptr;
  llvm::ArrayRef<std::string> searchFolders;
};

struct Diagnosis {
  std::vector<Finding> findings;
  AttemptPtr fix;  ///< Null unless it mends everything, and links.
  bool isSafe = true;
};

/// Names every root cause of a link that fails or, if it links, its latent faults.
Diagnosis diagnose(const AttemptPtr& attempt, const Surroundings& surroundings);

}  // namespace linkdoctor
