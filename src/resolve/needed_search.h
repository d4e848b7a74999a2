#pragma once

#include <optional>

#include "resolve/model.h"

namespace linkdoctor {

/// Looks for a DT_NEEDED library where GNU ld does, and notes in the result if it is nowhere.
std::optional<Input> findDependency(Model& model, llvm::StringRef name, FileIndex neededBy);

}  // namespace linkdoctor
