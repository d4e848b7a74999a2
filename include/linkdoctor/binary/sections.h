#pragma once

#include <cstdint>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "linkdoctor/binary/object.h"

namespace linkdoctor {

struct Relocation {
  uint64_t offset = 0;
  uint32_t symbol = 0;  ///< Into `Sections::symbols`.
  uint32_t type = 0;
};

struct Section {
  enum class Kind : uint8_t { Other, Note, Initializers, Unwind };
  llvm::StringRef name;
  llvm::StringRef contents;
  uint64_t address = 0;
  Kind kind = Kind::Other;
  bool allocated = false;
  bool writable = false;
  bool executable = false;
  bool retained = false;
  bool excluded = false;
  uint32_t group = 0;     ///< Counted from 1 in `Object::groups`.
  uint32_t linkedTo = 0;  ///< The section that it lives and dies with.
  std::vector<Relocation> relocations;
  /// What its unwind records refer to: its language-specific data, and its personality routine.
  std::vector<Relocation> exceptionData;
  std::vector<Relocation> personality;
};

/// An entry of the full symbol table, local ones included; of the dynamic one in a stripped library.
struct PlacedSymbol {
  llvm::StringRef name;
  uint64_t value = 0;
  uint64_t size = 0;
  uint32_t section = 0;  ///< 0 if it lies in none.
  Symbol traits;         ///< Without names.
};

/// The details of an ELF file that most verdicts do not need. Empty for any other file.
struct Sections {
  std::vector<Section> sections;
  std::vector<PlacedSymbol> symbols;
  uint32_t firstGlobal = 0;

  /// The entry for `Object::symbols[index]` of a relocatable object.
  const PlacedSymbol* global(size_t index) const {
    return firstGlobal + index < symbols.size() ? &symbols[firstGlobal + index] : nullptr;
  }
};

Sections readSections(const Object& object);

}  // namespace linkdoctor
