#include "oracle/agreement.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace linkdoctor::oracle {
namespace {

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

TEST(RandomLinks, AgreeWithGnuLd) { expectAgreement(Linker::Bfd, "/usr/bin/ld.bfd", 2000); }
TEST(RandomLinks, NearlyAllAgreeWithGold) { expectAgreement(Linker::Gold, "/usr/bin/ld.gold", 1000, 9); }
TEST(RandomLinks, AgreeWithLld19) { expectAgreement(Linker::Lld, "/usr/lib/llvm-19/bin/ld.lld", 300); }
TEST(RandomLinks, AgreeWithLld22) { expectAgreement(Linker::Lld, "/usr/lib/llvm-22/bin/ld.lld", 500); }
TEST(RandomLinks, AgreeWithLldLink) {
  expectAgreement(Linker::LldLink, "/usr/lib/llvm-19/bin/lld-link", 400);
}
TEST(RandomLinks, AgreeWithMingw) { expectAgreement(Linker::Mingw, "/usr/bin/x86_64-w64-mingw32-ld", 1000); }
TEST(RandomLinks, AgreeWithMold2) {
  expectAgreement(Linker::Mold, LINKDOCTOR_SOURCE "/.tools/mold/bin/ld.mold", 1000);
}

}  // namespace
}  // namespace linkdoctor::oracle
