#pragma once

#include "diagnose/inquiry.h"

namespace linkdoctor {

// The parts of rules that only Windows links have. Each does nothing for another link.

/// abi-mismatch: /FAILIFMISMATCH tags, and two C runtimes that clash.
Outcome runtimeMismatch(const Inquiry& inquiry);
/// duplicated-state: two C runtimes that link quietly.
Outcome mixedRuntimes(const Inquiry& inquiry);
/// missing-runtime: a default library that /NODEFAULTLIB cancels.
Outcome cancelledDefault(const Inquiry& inquiry);
/// missing-entry-point: main against WinMain, and a subsystem that cannot be told.
Outcome wrongSubsystem(const Inquiry& inquiry);
/// abi-mismatch, not-exported and signature-mismatch: names that differ in their decoration.
Outcome decorationMismatch(const Inquiry& inquiry);

}  // namespace linkdoctor
