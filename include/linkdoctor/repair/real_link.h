#pragma once

#include <optional>

#include "linkdoctor/repair/attempt.h"

namespace linkdoctor {

/// Runs the attempt's command for real, with every output in a temporary folder and without its
/// launchers. `linker` replaces the command's own.
llvm::Expected<Completion> linkForReal(const Attempt& attempt, const Toolchain& toolchain,
                                       std::optional<Linker> linker);

}  // namespace linkdoctor
