#pragma once

#include <cstdint>
#include <optional>

#include <llvm/ADT/StringRef.h>

namespace linkdoctor {

/// What a program is, as far as its name tells.
enum class Tool : uint8_t {
  Other,
  Driver,      ///< A compiler driver that answers `-###`.
  Linker,      ///< An ELF linker.
  Unmodelled,  ///< It links, but in a way that the model does not cover.
};

Tool toolNamed(llvm::StringRef program);

enum class Linker : uint8_t { Bfd, Gold, Lld, Mold };

/// The name in `--linker`, `-fuse-ld` and the JSON.
llvm::StringRef linkerName(Linker linker);
std::optional<Linker> linkerNamed(llvm::StringRef name);

/// The name in sentences.
llvm::StringRef linkerTitle(Linker linker);

}  // namespace linkdoctor
