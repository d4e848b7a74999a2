#pragma once

#include <string>

#include "resolve/model.h"

namespace linkdoctor {

/// A C name as the link's machine spells it: 32-bit x86 puts an underscore first.
inline std::string decorated(const Line& line, llvm::StringRef name) {
  const bool isPlain = !name.starts_with("?") && !name.starts_with("@") && !name.contains("@@");
  return (line.target.hasUnderscores() && isPlain ? "_" : "") + name.str();
}

/// A definition whose name is this one with a calling convention's or C++'s decoration; 0 if none.
NameId findDecorated(const Model& model, llvm::StringRef name, bool onlyLoaded);

/// Whether the Windows linkers supply this symbol themselves.
bool isWindowsLinkersOwn(const Model& model, llvm::StringRef name);

}  // namespace linkdoctor
