#include <gmock/gmock.h>

#include "fuzz/targets.h"
#include "linkdoctor/host/paths.h"
#include "linkdoctor/host/text_file.h"

namespace linkdoctor {
namespace {

TEST(FuzzSeeds, EachIsUnderstoodAndSurvivesBeingCutAnywhere) {
  for (const FuzzTarget& target : fuzzTargets()) {
    const std::string folder = pathIn(LINKDOCTOR_SOURCE "/tests/fuzz/seeds", target.name);
    ASSERT_THAT(listFolder(folder), testing::Not(testing::IsEmpty())) << folder;
    for (const FolderEntry& seed : listFolder(folder)) {
      const std::string text = textOrNothing(pathIn(folder, seed.name));
      EXPECT_TRUE(target.run(text)) << seed.name;
      for (size_t size = 0; size < text.size(); ++size) target.run(text.substr(0, size));
    }
  }
}

}  // namespace
}  // namespace linkdoctor
