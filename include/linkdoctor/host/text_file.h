#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace linkdoctor {

/// A regular file's text as UTF-8, without a byte-order mark. The error names the file.
llvm::Expected<std::string> readText(llvm::StringRef path);

/// The same for a file that only adds to an answer, and need not be there.
std::string textOrNothing(llvm::StringRef path);

/// The same for standard input.
llvm::Expected<std::string> readStandardInput();

}  // namespace linkdoctor
