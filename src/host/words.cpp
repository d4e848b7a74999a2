#include "linkdoctor/host/words.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace linkdoctor {
namespace {

std::vector<std::string> wordsBy(llvm::cl::TokenizerCallback tokenize, llvm::StringRef text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*, 64> words;
  tokenize(text, saver, words, /*MarkEOLs=*/false);
  return {words.begin(), words.end()};
}

}  // namespace

std::vector<std::string> gnuWords(llvm::StringRef text) {
  return wordsBy(llvm::cl::TokenizeGNUCommandLine, text);
}

std::vector<std::string> windowsWords(llvm::StringRef text) {
  return wordsBy(llvm::cl::TokenizeWindowsCommandLine, text);
}

bool isListed(llvm::StringRef list, llvm::StringRef word) {
  if (word.empty() || word.contains(' ')) return false;
  const std::string_view all = list;
  for (size_t at = all.find(word); at != std::string_view::npos; at = all.find(word, at + 1))
    if ((at == 0 || all[at - 1] == ' ') && (at + word.size() == all.size() || all[at + word.size()] == ' '))
      return true;
  return false;
}

}  // namespace linkdoctor
