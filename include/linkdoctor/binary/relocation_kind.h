#pragma once

#include <cstdint>
#include <string>

namespace linkdoctor {

/// What a relocation asks of an output that may be loaded anywhere. The values are bits.
enum class RelocationKind : uint8_t {
  Flexible = 0,
  Narrow = 1,     ///< An address in fewer bits than a pointer has.
  Pointer = 2,    ///< A whole address, which the loader must write.
  Direct = 4,     ///< A distance to the symbol itself, with no table in between.
  LocalExec = 8,  ///< A thread-local variable of the program itself.
};

/// `Flexible` for every relocation of a machine that is not in the table.
RelocationKind relocationKind(uint16_t machine, bool is64, uint32_t type);

std::string relocationName(uint16_t machine, uint32_t type);

}  // namespace linkdoctor
