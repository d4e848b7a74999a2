#include "oracle/agreement.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace linkdoctor::oracle {
namespace {

constexpr const char* kGnuLd = "/usr/bin/ld.bfd";
constexpr const char* kGold = "/usr/bin/ld.gold";
constexpr const char* kLld22 = "/usr/lib/llvm-22/bin/ld.lld";
constexpr const char* kMold = LINKDOCTOR_SOURCE "/.tools/mold/bin/ld.mold";

void expectAgreement(Linker linker, const std::string& program, size_t count, size_t tolerated = 0) {
  if (!llvm::sys::fs::can_execute(program)) GTEST_SKIP() << program << " is not installed";
  const Tally tally =
      (linker > Linker::Mold ? measureCoffAgreement : measureAgreement)({linker, program, 1, count});
  EXPECT_LE(tally.disagreements, tolerated) << llvm::join(tally.explanations, "");
  // A generator that made only good links, or only hopeless ones, would prove little.
  EXPECT_GT(tally.links, count / 4);
  EXPECT_GT(tally.failures, count / 5);
  EXPECT_GT(tally.fixes, count / (linker > Linker::Mold ? 100 : 10));
}

/// Each seed gives a link that is too rare for the short campaigns to meet.
void expectAgreementOn(Linker linker, const std::string& program, const std::vector<uint64_t>& seeds) {
  if (!llvm::sys::fs::can_execute(program)) GTEST_SKIP() << program << " is not installed";
  for (const uint64_t seed : seeds) {
    const Tally tally = measureAgreement({linker, program, seed, 1});
    EXPECT_EQ(tally.disagreements, 0) << llvm::join(tally.explanations, "");
  }
}

TEST(RareLinks, GnuLdKeepsALibrarysReferenceStrong) { expectAgreementOn(Linker::Bfd, kGnuLd, {206211}); }
TEST(RareLinks, GoldRefusesAHiddenImportThatOnlyWarns) {
  expectAgreementOn(Linker::Gold, kGold, {202270, 204746});
}
TEST(RareLinks, GoldWrapsACommonSymbol) { expectAgreementOn(Linker::Gold, kGold, {303305, 303827}); }
TEST(RareLinks, NoFixPutsALibraryInsideStartLib) { expectAgreementOn(Linker::Gold, kGold, {201541}); }
TEST(RareLinks, LldSeesNoDuplicateBehindAWeakReal) {
  expectAgreementOn(Linker::Lld, kLld22, {200565, 201129});
}
TEST(RareLinks, LldLendsNoVersionToACommonOrExcludedSymbol) {
  expectAgreementOn(Linker::Lld, kLld22, {202285, 207767});
}
TEST(RareLinks, MoldImportsAnUndefinedHiddenSymbol) { expectAgreementOn(Linker::Mold, kMold, {206987}); }

TEST(RandomLinks, AgreeWithGnuLd) { expectAgreement(Linker::Bfd, kGnuLd, 2000); }
TEST(RandomLinks, NearlyAllAgreeWithGold) { expectAgreement(Linker::Gold, kGold, 1000, 9); }
TEST(RandomLinks, AgreeWithLld19) { expectAgreement(Linker::Lld, "/usr/lib/llvm-19/bin/ld.lld", 300); }
TEST(RandomLinks, AgreeWithLld22) { expectAgreement(Linker::Lld, kLld22, 500); }
TEST(RandomLinks, AgreeWithLldLink) {
  expectAgreement(Linker::LldLink, "/usr/lib/llvm-19/bin/lld-link", 400);
}
TEST(RandomLinks, AgreeWithMingw) { expectAgreement(Linker::Mingw, "/usr/bin/x86_64-w64-mingw32-ld", 1000); }
TEST(RandomLinks, AgreeWithMold2) { expectAgreement(Linker::Mold, kMold, 1000); }

}  // namespace
}  // namespace linkdoctor::oracle
