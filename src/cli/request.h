#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/Support/Error.h>

#include "linkdoctor/cli/analysis.h"

namespace linkdoctor {

/// What the command line asks for.
struct Request {
  enum class Action : uint8_t { Print, Analyze, Fix, Explain };
  Action action = Action::Print;
  std::string text;  ///< What to print, or the rule to explain.
  std::string input;
  std::vector<std::string> command;  ///< The words behind `--`.
  AnalysisOptions analysis;
  PathMap pathMap;
  std::vector<std::string> ruleFolders;
  std::string format = "text";
  bool showsNotes = false;
  bool failsOnWarning = false;
  bool isStrict = false;
  bool printsPatch = false;
};

llvm::Expected<Request> parseRequest(std::vector<std::string> words);

}  // namespace linkdoctor
