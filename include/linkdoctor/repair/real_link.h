#pragma once

#include <optional>

#include "linkdoctor/repair/attempt.h"

namespace linkdoctor {

/// Why the attempt's command cannot be run here; empty if it can.
std::string obstacleToRealLink(const Attempt& attempt, const Toolchain& toolchain);

/// Runs the attempt's command for real, with every output in a temporary folder and without its
/// launchers. `linker` replaces the command's own.
llvm::Expected<Completion> linkForReal(const Attempt& attempt, const Toolchain& toolchain,
                                       std::optional<Linker> linker);

}  // namespace linkdoctor
