#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

namespace linkdoctor {

/// Whether LLVM can demangle a name in reasonable time and space. It sets no limit itself, and a few
/// hundred letters can stand for terabytes of text.
bool isFitToDemangle(llvm::StringRef name);

/// A name that is not mangled, or not fit, stays as it is.
std::string demangle(llvm::StringRef name);

}  // namespace linkdoctor
