#include "intake/step_finder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"

namespace linkdoctor {
namespace {

bool isAnyOf(llvm::StringRef word, std::initializer_list<llvm::StringLiteral> list) {
  return llvm::is_contained(list, word);
}

bool isAssignment(const Word& word) {
  const size_t equals = word.text.find('=');
  return equals != std::string::npos && equals > 0 &&
         llvm::all_of(word.text.substr(0, equals), [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

/// Whether the words have an output and something to link into it.
bool looksLikeLinking(llvm::ArrayRef<Word> words) {
  const auto any = [&](auto test) {
    return llvm::any_of(words, [&](const Word& word) { return test(word.text); });
  };
  const auto isResponseFile = [](llvm::StringRef text) { return text.starts_with("@"); };
  return any(isResponseFile) ||
         (any([](llvm::StringRef text) { return text == "-o"; }) && any([](llvm::StringRef text) {
            return isAnyOf(llvm::sys::path::extension(text), {".o", ".obj", ".a", ".so"});
          }));
}

/// The index of the program that links, behind any assignments and launchers.
std::optional<size_t> findTool(llvm::ArrayRef<Word> words) {
  const size_t first = llvm::find_if_not(words, isAssignment) - words.begin();
  if (first == words.size()) return std::nullopt;
  const std::string launcher = fileName(words[first].text);
  const bool isKnownLauncher = isAnyOf(
      launcher, {"ccache", "sccache", "distcc", "icecc", "env", "time", "nice", "nohup", "exec", "command"});
  for (size_t at = first; at < words.size(); ++at) {
    const llvm::StringRef text = words[at].text;
    if (isAnyOf(fileName(text), {"echo", "printf", "cmake_echo_color", "libtool"})) return std::nullopt;
    if (toolNamed(text) == Tool::Other) continue;
    if (at + 1 < words.size() && isAnyOf(words[at + 1].text, {"-run", "--run"})) continue;
    if (at == first || isKnownLauncher) return at;
    // Any program may be a launcher, but `generate --compiler gcc` only mentions one.
    const llvm::StringRef before = words[at - 1].text;
    const bool isOptionValue =
        before.starts_with("-") && !before.contains('=') && !isAnyOf(before, {"--", "-run", "--run"});
    if (!isOptionValue && looksLikeLinking(words.drop_front(at + 1))) return at;
  }
  const llvm::StringRef name = launcher;
  const bool mayBeCompiler = name.ends_with("cc") || name.ends_with("CC") || name.ends_with("++") ||
                             name.ends_with("cxx") || name.contains("fort") || name.starts_with("$");
  return mayBeCompiler && looksLikeLinking(words) ? std::optional(first) : std::nullopt;
}

class StepFinder {
 public:
  explicit StepFinder(const ScriptSetting& setting)
      : setting_(setting), shells_{{.directory = setting.directory}} {}

  void visit(std::vector<SimpleCommand> commands, unsigned depth) {
    for (SimpleCommand& command : commands) {
      for (unsigned i = 0; i < command.subshellsClosed && shells_.size() > 1; ++i) shells_.pop_back();
      for (unsigned i = 0; i < command.subshellsOpened; ++i) shells_.push_back(shells_.back());
      if (depth == 0) line_ = command.line;
      for (Word& word : command.words) substitute(word);
      visit(llvm::ArrayRef(command.words).drop_while([](const Word& word) {
        // "$" is a prompt that was copied with the command.
        return isAnyOf(word.spelling, {"$", "if", "then", "else", "elif", "do", "!", "{"});
      }),
            depth);
    }
  }

  std::vector<LinkStep> takeSteps() { return std::move(steps_); }

 private:
  struct Shell {
    std::string directory;
    std::vector<Word> exported;
    std::string lostAt;  ///< A `cd` whose target cannot be known.
  };

  void visit(llvm::ArrayRef<Word> words, unsigned depth) {
    if (words.empty()) return;
    Shell& shell = shells_.back();
    const std::string program = fileName(words.front().text);
    if (program == "cd" && words.size() > 1) {
      if (!words.back().substitutions.empty()) shell.lostAt = words.back().substitutions.front();
      shell.directory = tidyPath(pathIn(shell.directory, words.back().text));
    } else if (program == "export") {
      llvm::append_range(shell.exported, llvm::make_filter_range(words, isAssignment));
    } else if (isAnyOf(program, {"sh", "bash", "dash"}) && words.size() > 2 && words[1].text == "-c" &&
               depth < 8) {
      const size_t shells = shells_.size();
      shells_.push_back(shells_.back());
      if (auto inner = llvm::expectedToOptional(parseShellText(words[2].text)))
        visit(std::move(*inner), depth + 1);
      shells_.resize(std::min(shells, shells_.size()));
    } else {
      if (const auto tool = findTool(words)) addStep(words, *tool);
      noteWhatItMayWrite(words);
    }
  }

  /// Expands what needs no shell.
  void substitute(Word& word) const {
    if (llvm::StringRef(word.spelling).starts_with("~/")) word.text.replace(0, 1, setting_.home);
    std::erase_if(word.substitutions, [&](const std::string& substitution) {
      const bool isFolder = isAnyOf(substitution, {"$PWD", "${PWD}", "$(pwd)", "`pwd`"});
      // An unquoted $ORIGIN is no variable of the shell's, which makes it empty.
      if (!isFolder && !isAnyOf(substitution, {"$ORIGIN", "${ORIGIN}"})) return false;
      if (const size_t at = word.text.find(substitution); at != std::string::npos)
        word.text.replace(at, substitution.size(), isFolder ? shells_.back().directory : "");
      return true;
    });
  }

  void addStep(llvm::ArrayRef<Word> words, size_t tool) {
    const Shell& shell = shells_.back();
    LinkStep step{.location = Location{.line = line_}};
    Command& command = step.command;
    command.directory = shell.directory;
    const llvm::ArrayRef<Word> launcher = words.take_front(tool);
    for (const Word& word : llvm::concat<const Word>(shell.exported, launcher)) {
      command.prefix += word.spelling + " ";
      const auto [name, value] = llvm::StringRef(word.text).split('=');
      if (isAssignment(word)) command.assignments[name.str()] = value;
      if (toolNamed(word.text) == Tool::Linker) command.launcherLinker = Linker::Mold;
    }
    command.program = words[tool].text;
    command.programSpelling = words[tool].spelling;
    command.tool = toolNamed(command.program);
    if (command.tool == Tool::Other) command.tool = Tool::Unmodelled;

    std::string substitution = shell.lostAt;
    for (const Word& word : llvm::reverse(words.drop_front(tool)))
      if (!word.substitutions.empty()) substitution = word.substitutions.front();
    if (auto error = readArguments(command, words.drop_front(tool + 1), setting_.responseFile))
      step.unreadable = llvm::toString(std::move(error));
    else if (!links(command))
      return;
    if (!substitution.empty()) step.unreadable = message("only a shell can expand {0}", substitution);
    step.madeBefore = written_;
    steps_.push_back(std::move(step));
  }

  /// Any word may name an output, and `cc -c x.c` writes x.o without naming it.
  void noteWhatItMayWrite(llvm::ArrayRef<Word> words) {
    const bool isTool = findTool(words).has_value();
    for (size_t at = 1; at < words.size(); ++at) {
      const llvm::StringRef text = words[at].text;
      if (text.starts_with("-")) continue;
      if (!isTool || words[at - 1].text == "-o")
        written_.push_back(tidyPath(pathIn(shells_.back().directory, text)));
      else if (llvm::any_of(words, [](const Word& word) { return word.text == "-c"; }))
        written_.push_back(pathIn(shells_.back().directory, llvm::sys::path::stem(text).str() + ".o"));
    }
  }

  const ScriptSetting& setting_;
  std::vector<Shell> shells_;
  unsigned line_ = 1;
  std::vector<std::string> written_;
  std::vector<LinkStep> steps_;
};

}  // namespace

std::vector<LinkStep> findLinkSteps(std::vector<SimpleCommand> commands, const ScriptSetting& setting) {
  StepFinder finder(setting);
  finder.visit(std::move(commands), 0);
  return finder.takeSteps();
}

}  // namespace linkdoctor
