#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace linkdoctor {

struct Word {
  std::string text;      ///< With quotes and escapes removed.
  std::string spelling;  ///< For a POSIX shell, on one line.
  bool isGlob = false;
  /// The variables and command substitutions in it, which also stay in `text`.
  std::vector<std::string> substitutions;
};

/// A word that no shell has yet to interpret.
Word literalWord(llvm::StringRef text);

struct SimpleCommand {
  std::vector<Word> words;
  unsigned line = 1;
  unsigned subshellsOpened = 0;  ///< Before it.
  unsigned subshellsClosed = 0;  ///< Before it, and before those are opened.
};

/// Splits POSIX shell text into its commands, without comments and redirections. Nothing is run.
/// The error starts with a line number.
llvm::Expected<std::vector<SimpleCommand>> parseShellText(llvm::StringRef text);

/// Splits text as compilers split a response file: quotes and backslashes, but no other syntax.
std::vector<Word> splitLiteralWords(llvm::StringRef text);

}  // namespace linkdoctor
