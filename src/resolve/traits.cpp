#include "linkdoctor/resolve/traits.h"

#include <array>

namespace linkdoctor {
namespace {

/// One value for each linker, in the order of `Linker`.
template <typename T>
constexpr T pick(Linker linker, T bfd, T gold, T lld, T mold) {
  return std::array{bfd, gold, lld, mold}.at(static_cast<size_t>(linker));
}

constexpr Traits make(Linker linker) {
  const auto row = [=](auto bfd, auto gold, auto lld, auto mold) {
    return pick(linker, bfd, gold, lld, mold);
  };
  using enum Traits::NamedSections;
  constexpr bool yes = true;
  constexpr bool no = false;
  // clang-format off
  return {
      //                              bfd  gold lld  mold
      .skipsOtherTargets        = row(yes, yes, no,  yes),
      .staticIsGlobal           = row(no,  yes, no,  no),
      .refusesSharedByName      = row(yes, no,  yes, no),
      .expandsSysroot           = row(yes, no,  yes, yes),
      .needsIndex               = row(yes, yes, no,  no),
      .readsEveryMember         = row(no,  no,  no,  yes),
      .readsScriptCommands      = row(yes, yes, yes, no),
      .readsBitcode             = row(no,  no,  yes, no),
      .loadsPlugins             = row(yes, yes, no,  yes),
      .readsRepeatedLibrary     = row(yes, yes, yes, no),
      .checksFloatAbi           = row(yes, yes, yes, no),
      .orderMatters             = row(yes, yes, no,  no),
      .methodCoversLibraries    = row(yes, no,  yes, no),
      .warningCoversLibraries   = row(yes, yes, yes, no),
      .hiddenMustBeDefined      = row(yes, yes, yes, no),
      .versionedMustBeDefined   = row(yes, yes, yes, no),
      .checksDebugSections      = row(yes, yes, no,  yes),
      .checksUnallocatedUnderGc = row(no,  yes, no,  yes),
      .checksDiscardedLocals    = row(yes, yes, yes, no),
      .wrapsDefinitions         = row(no,  no,  yes, no),
      .equalAbsolutesClash      = row(no,  no,  no,  yes),
      .localizesVersioned       = row(yes, no,  no,  no),
      .groupLivesWhole          = row(yes, no,  yes, no),
      .keepsAllUnwindData       = row(no,  yes, yes, no),
      .keepsInitFunction        = row(yes, yes, yes, no),
      .keepsDefsymTarget        = row(no,  yes, yes, yes),
      .keepsForDroppedLibrary   = row(no,  yes, yes, no),
      .namedSections            = row(KeptIfUsed, KeptIfUsed, Collected, Kept),
      .allowsTextRelocations    = row(yes, yes, no,  yes),
      .callsThroughPlt          = row(no,  no,  no,  yes),
      .ownSymbols               = pick<llvm::StringLiteral>(linker,
          "__etext _TLS_MODULE_BASE_",
          "__etext _TLS_MODULE_BASE_ __exidx_start __exidx_end",
          "__dso_handle _TLS_MODULE_BASE_ __exidx_start __exidx_end",
          "__dso_handle _TLS_MODULE_BASE_ __exidx_start __exidx_end __GNU_EH_FRAME_HDR "
          "_PROCEDURE_LINKAGE_TABLE_ _DYNAMIC __rela_iplt_start __rela_iplt_end"),
  };
  // clang-format on
}

/// The Windows linkers have models of their own, which share only the reading of inputs.
constexpr Traits makeForWindows(Linker linker) {
  Traits traits = make(Linker::Bfd);
  traits.orderMatters = linker == Linker::Mingw;
  traits.loadsPlugins = linker == Linker::Mingw;
  traits.readsBitcode = linker == Linker::LldLink;
  traits.refusesSharedByName = false;
  traits.versionedMustBeDefined = false;
  return traits;
}

constexpr std::array kTraits{make(Linker::Bfd),
                             make(Linker::Gold),
                             make(Linker::Lld),
                             make(Linker::Mold),
                             makeForWindows(Linker::LldLink),
                             makeForWindows(Linker::Link),
                             makeForWindows(Linker::Mingw)};

}  // namespace

const Traits& traitsOf(Linker linker) { return kTraits.at(static_cast<size_t>(linker)); }

}  // namespace linkdoctor
