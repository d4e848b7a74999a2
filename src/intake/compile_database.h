#pragma once

#include <string>
#include <vector>

#include "intake/step_finder.h"

namespace linkdoctor {

struct CompileDatabase {
  std::vector<CompileStep> compilations;  ///< Those whose flags can be checked.
  std::vector<LinkStep> links;
  std::vector<std::string> directories;
};

llvm::Expected<CompileDatabase> readCompileDatabase(const std::string& path, const ScriptSetting& setting);

}  // namespace linkdoctor
