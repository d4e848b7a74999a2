#pragma once

#include <cstdint>

#include <llvm/ADT/StringRef.h>

#include "linkdoctor/command/tool.h"

namespace linkdoctor {

/// Where the linkers differ, outside the way that each selects files. docs/model.md explains the rows.
struct Traits {
  // Finding and reading inputs
  bool skipsOtherTargets;    ///< `-l` passes over a library for another machine.
  bool staticIsGlobal;       ///< `-static` holds for the whole line.
  bool refusesSharedByName;  ///< A shared library named under `-Bstatic` is an error.
  bool expandsSysroot;       ///< `-L=/folder` is below the sysroot.
  bool needsIndex;           ///< It finds members through an archive's index alone.
  bool readsEveryMember;     ///< A bad member is an error even if nothing needs it.
  bool readsScriptCommands;  ///< It knows more of a script than its lists of inputs.
  bool readsBitcode;         ///< Without a plug-in.
  bool loadsPlugins;
  bool readsRepeatedLibrary;  ///< A repeated `-l` is read again.
  bool checksFloatAbi;
  bool orderMatters;  ///< A library serves only what stands before it.

  // Undefined symbols
  bool methodCoversLibraries;   ///< `--unresolved-symbols` also rules over libraries' references.
  bool warningCoversLibraries;  ///< So does `--warn-unresolved-symbols`.
  bool hiddenMustBeDefined;     ///< Even where other symbols may stay undefined.
  bool versionedMustBeDefined;  ///< The same for a reference to `f@VERSION`.
  bool checksDebugSections;
  bool checksUnallocatedUnderGc;
  bool checksDiscardedLocals;
  bool wrapsDefinitions;  ///< `--wrap` also redirects a call within the defining object.
  bool equalAbsolutesClash;
  bool localizesVersioned;  ///< A version script's `local:` also covers a `.symver` definition.

  // --gc-sections
  bool groupLivesWhole;
  bool keepsAllUnwindData;
  bool keepsInitFunction;
  bool keepsDefsymTarget;
  bool keepsForDroppedLibrary;
  enum class NamedSections : uint8_t { KeptIfUsed, Collected, Kept } namedSections;

  bool allowsTextRelocations;
  bool callsThroughPlt;            ///< It routes a direct reference to an imported function through the PLT.
  llvm::StringLiteral ownSymbols;  ///< What it defines beyond the symbols that all four do.
};

const Traits& traitsOf(Linker linker);

}  // namespace linkdoctor
