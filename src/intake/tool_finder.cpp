#include "intake/tool_finder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "linkdoctor/command/tool.h"

namespace linkdoctor {
namespace {

llvm::StringRef programName(const Word& word) {
  llvm::StringRef name = llvm::sys::path::filename(word.text, llvm::sys::path::Style::windows);
  name.consume_back(".exe");
  return name;
}

/// Whether the words have an output and something to link into it.
bool looksLikeLinking(llvm::ArrayRef<Word> words) {
  bool hasOutput = false;
  bool hasInput = false;
  for (const Word& word : words) {
    const llvm::StringRef text = word.text;
    if (text.starts_with("@")) return true;
    hasOutput |= text == "-o" || text.substr(1).starts_with_insensitive("out:");
    hasInput |=
        llvm::is_contained({".o", ".obj", ".a", ".lib", ".so", ".cu"}, llvm::sys::path::extension(text));
  }
  return hasOutput && hasInput;
}

bool isRunOption(llvm::StringRef word) { return word == "-run" || word == "--run"; }

}  // namespace

bool isAssignment(const Word& word) {
  const size_t equals = word.text.find('=');
  return equals != std::string::npos && equals > 0 &&
         llvm::all_of(word.text.substr(0, equals), [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

std::optional<size_t> findTool(llvm::ArrayRef<Word> words) {
  const size_t first = llvm::find_if_not(words, isAssignment) - words.begin();
  if (first == words.size()) return std::nullopt;
  const llvm::StringRef launcher = programName(words[first]);
  const bool isKnownLauncher = llvm::is_contained(
      {"ccache", "sccache", "distcc", "icecc", "env", "time", "nice", "nohup", "exec", "command"}, launcher);
  for (size_t at = first; at < words.size(); ++at) {
    if (llvm::is_contained({"echo", "printf", "cmake_echo_color", "libtool"}, programName(words[at])))
      return std::nullopt;
    if (toolNamed(words[at].text) == Tool::Other ||
        (at + 1 < words.size() && isRunOption(words[at + 1].text)))
      continue;
    if (at == first || isKnownLauncher || isRunOption(words[at - 1].text)) return at;
    // Any program may be a launcher, but `generate --compiler gcc` only mentions one.
    const llvm::StringRef before = words[at - 1].text;
    const bool isOptionValue = before.starts_with("-") && !before.contains('=') && before != "--";
    if (!isOptionValue && looksLikeLinking(words.drop_front(at + 1))) return at;
  }
  const bool mayBeCompiler = launcher.ends_with_insensitive("cc") || launcher.ends_with("++") ||
                             launcher.ends_with("cxx") || launcher.contains("fort") ||
                             launcher.starts_with("$");
  return mayBeCompiler && looksLikeLinking(words) ? std::optional(first) : std::nullopt;
}

}  // namespace linkdoctor
