#pragma once

#include <string>
#include <vector>

#include "intake/argument_reader.h"
#include "linkdoctor/intake/build.h"

namespace linkdoctor {

/// Where a script runs.
struct ScriptSetting {
  std::string directory;
  std::string home;  ///< What `~` stands for.
  TransientFile responseFile;
};

/// The link steps among a script's commands. A step's location holds its line and no file.
std::vector<LinkStep> findLinkSteps(std::vector<SimpleCommand> commands, const ScriptSetting& setting);

}  // namespace linkdoctor
