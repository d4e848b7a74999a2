#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

namespace linkdoctor {

/// What a program is, as far as its name tells.
enum class Tool : uint8_t {
  Other,
  Driver,           ///< A compiler driver that answers `-###`.
  Linker,           ///< A linker with GNU ld's command line.
  MicrosoftDriver,  ///< cl or clang-cl.
  MicrosoftLinker,  ///< link.exe or lld-link.
  Nvcc,
  Unmodelled,  ///< It links, but in a way that the model does not cover.
};

Tool toolNamed(llvm::StringRef program);

inline bool isLinker(Tool tool) { return tool == Tool::Linker || tool == Tool::MicrosoftLinker; }
inline bool isMicrosoft(Tool tool) { return tool == Tool::MicrosoftDriver || tool == Tool::MicrosoftLinker; }

enum class Linker : uint8_t { Bfd, Gold, Lld, Mold, LldLink, Link, Mingw };

inline bool isMicrosoft(Linker linker) { return linker == Linker::LldLink || linker == Linker::Link; }

/// The name in `--linker`, `-fuse-ld` and the JSON.
llvm::StringRef linkerName(Linker linker);
std::vector<std::string> linkerNames();
std::optional<Linker> linkerNamed(llvm::StringRef name);

/// The name in sentences.
llvm::StringRef linkerTitle(Linker linker);

}  // namespace linkdoctor
