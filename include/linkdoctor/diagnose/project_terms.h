#pragma once

#include "linkdoctor/diagnose/diagnosis.h"

namespace linkdoctor {

/// Restates a step's findings for a CMake project: where the target is declared, and which
/// target_link_libraries is missing.
void addProjectTerms(const Build& build, const Surroundings& surroundings, const Attempt& attempt,
                     Diagnosis& diagnosis);

}  // namespace linkdoctor
