#pragma once

#include <optional>

#include <llvm/ADT/ArrayRef.h>

#include "linkdoctor/intake/shell_text.h"

namespace linkdoctor {

bool isAssignment(const Word& word);

/// The index of the compiler or linker among a command's words, behind any assignments and launchers.
std::optional<size_t> findTool(llvm::ArrayRef<Word> words);

}  // namespace linkdoctor
