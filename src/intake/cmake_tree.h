#pragma once

#include "linkdoctor/intake/build.h"

namespace linkdoctor {

/// Adds what CMake's own files say, if the build's steps run in a tree that CMake configured.
void readCMakeTree(Build& build);

}  // namespace linkdoctor
