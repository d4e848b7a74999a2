#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/Support/raw_ostream.h>

#include "linkdoctor/diagnose/finding.h"

namespace linkdoctor {

enum class Verdict : uint8_t { Links, Fails, Pending, Unknown };

llvm::StringRef verdictName(Verdict verdict);

struct Fix {
  std::string command;
  bool isSafe = false;
};

/// The judgement of one link step.
struct LinkReport {
  std::string output;
  std::string directory;
  std::string target;
  std::string linker;  ///< Empty where it is not known.
  Verdict verdict = Verdict::Unknown;
  std::string reason;  ///< For `Pending` and `Unknown`.
  std::vector<std::string> unresolved;
  std::vector<std::string> extracted;
  std::vector<std::string> needed;
  std::vector<std::string> notes;
  std::optional<Fix> fix;
};

struct Report {
  std::vector<LinkReport> links;
  std::vector<Finding> findings;
};

struct ReportStyle {
  std::string currentFolder;  ///< Paths below it are shown relative to it.
  bool showsNotes = false;
  bool showsTrace = false;
};

void writeText(const Report& report, const ReportStyle& style, llvm::raw_ostream& out);
void writeJson(const Report& report, const ReportStyle& style, llvm::raw_ostream& out);

/// Text that is safe on a terminal: control characters and invalid UTF-8 become escapes.
std::string printable(llvm::StringRef text);

}  // namespace linkdoctor
