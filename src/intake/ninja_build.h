#pragma once

#include "linkdoctor/intake/build.h"

namespace linkdoctor {

/// The link steps and the products of the Ninja file at an absolute path.
llvm::Expected<Build> readNinjaBuild(llvm::StringRef path, llvm::StringRef home);

}  // namespace linkdoctor
