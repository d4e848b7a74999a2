#pragma once

#include <cstdint>
#include <memory>

#include "linkdoctor/resolve/resolution.h"

namespace linkdoctor {

/// A command, and what the linker makes of it.
struct Attempt {
  Command command;
  Plan plan;
  Line line;
  Resolution resolution;

  /// Whether every input is known, so that an undefined symbol means something.
  bool isWhole() const {
    return plan.isComplete && plan.sources.empty() && plan.unmodelled.empty() && line.unmodelled.empty() &&
           line.due.empty();
  }
  bool fails() const {
    return !plan.faults.empty() || !line.absent.empty() || !line.bad.empty() || resolution.fails();
  }
  bool links() const { return isWhole() && !fails() && resolution.unmodelled.empty(); }
  /// Whether the command could run as it stands.
  bool hasEveryInput() const { return line.assembled.empty() && line.assumed.empty(); }
};

using AttemptPtr = std::shared_ptr<const Attempt>;

/// Replays commands of one link step.
class Replayer {
 public:
  enum class View : uint8_t {
    AsWritten,
    Strict,    ///< No object may leave a symbol undefined, not even in a shared library.
    Portable,  ///< Strict, under GNU ld, with `--as-needed` on from the start.
  };

  Replayer(const Toolchain& toolchain, const FileStore& store, PlanSettings settings,
           LocateSettings surroundings = {})
      : toolchain_(&toolchain), store_(&store), settings_(settings), surroundings_(std::move(surroundings)) {}

  Replayer viewed(View view) const;
  AttemptPtr replay(Command command) const;
  AttemptPtr replay(Command command, Plan plan) const;

  const FileStore& store() const { return *store_; }
  const Toolchain& toolchain() const { return *toolchain_; }

 private:
  const Toolchain* toolchain_;
  const FileStore* store_;
  PlanSettings settings_;
  LocateSettings surroundings_;
  View view_ = View::AsWritten;
};

/// Whether `candidate` has no error that `yardstick` lacks.
bool isNoWorse(const Attempt& candidate, const Attempt& yardstick);

}  // namespace linkdoctor
