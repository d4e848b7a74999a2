#include <gmock/gmock.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"
#include "linkdoctor/host/text_file.h"

namespace linkdoctor {
namespace {

TEST(Architecture, AStageIncludesOnlyThoseAboveItInTheManual) {
  const std::string page = textOrNothing(LINKDOCTOR_SOURCE "/docs/architecture.md");
  std::vector<std::string> allowed;
  for (llvm::StringRef row : llvm::split(llvm::StringRef(page).split("\n## ").first, '\n')) {
    if (!row.consume_front("| `")) continue;
    const std::string stage = allowed.emplace_back(row.split('`').first);
    for (const char* pattern : {"src/{0}/*.*", "src/{0}/*/*.*", "include/linkdoctor/{0}/*.h"}) {
      for (const std::string& file : expandGlob(LINKDOCTOR_SOURCE, message(pattern, stage))) {
        const std::string text = textOrNothing(pathIn(LINKDOCTOR_SOURCE, file));
        for (llvm::StringRef line : llvm::split(text, '\n')) {
          if (!line.consume_front("#include \"")) continue;
          line.consume_front("linkdoctor/");
          EXPECT_THAT(allowed, testing::Contains(line.split('/').first.str())) << file;
        }
      }
    }
  }
  EXPECT_EQ(allowed.size(), listFolder(LINKDOCTOR_SOURCE "/include/linkdoctor").size());
}

}  // namespace
}  // namespace linkdoctor
