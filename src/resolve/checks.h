#pragma once

#include "resolve/liveness.h"
#include "resolve/model.h"

namespace linkdoctor {

// The passes that follow the selection of files, in the order that they run.

/// Applies scripts and `--defsym`, and checks the symbols that their expressions use.
void defineScriptSymbols(Model& model);
/// Supplies the symbols that the linker defines when nothing else does.
void defineLinkerSymbols(Model& model, Liveness& liveness);
void checkInputs(Model& model);
void checkUndefined(Model& model, Liveness& liveness);
void checkRelocations(Model& model, Liveness& liveness);
/// Symbol versions, thread-local symbols, and what the program fails to export.
void checkAttributes(Model& model, Liveness& liveness);
/// Does nothing without `--fatal-warnings`.
void checkWarnings(Model& model);

}  // namespace linkdoctor
