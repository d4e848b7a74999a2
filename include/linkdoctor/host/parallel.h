#pragma once

#include <cstddef>

#include <llvm/ADT/STLFunctionalExtras.h>

namespace linkdoctor {

/// Calls `work` with 0 to `count - 1`, starting them in that order, on all cores. Calls may nest.
void inParallel(size_t count, llvm::function_ref<void(size_t)> work);

}  // namespace linkdoctor
