#include <llvm/ADT/STLExtras.h>

#include "cli/judgement.h"
#include "linkdoctor/binary/signature.h"
#include "linkdoctor/diagnose/log_findings.h"

namespace linkdoctor {
namespace {

/// Whether the model's errors are those of the log.
bool tellsSameStory(const LoggedLink& logged, const Judgement& judgement) {
  const auto isLogged = [&](llvm::StringRef name) {
    return llvm::any_of(logged.errors,
                        [&](const LoggedError& error) { return llvm::StringRef(error.text).contains(name); });
  };
  const auto isAbsence = [](const Finding& finding) { return finding.rule == "input-not-found"; };
  const bool missesFiles = llvm::any_of(judgement.findings, isAbsence);
  for (const Finding& finding : judgement.findings) {
    const auto isItsSubject = [&](const LoggedError& error) {
      return error.kind == LoggedError::Kind::NotFound &&
             llvm::StringRef(finding.absentFile).contains(fileName(error.subject));
    };
    if (isAbsence(finding) && llvm::none_of(logged.errors, isItsSubject)) return false;
  }
  const std::vector<std::string>& names = judgement.link.unresolved;
  if (missesFiles || names.empty()) return missesFiles || loggedUndefined(logged).empty();
  return llvm::any_of(names, [&](const std::string& name) { return isLogged(signatureOf(name).base); });
}

}  // namespace

void reconcileWithLog(const LinkStep& step, const LoggedLink& logged, const Knowledge& knowledge,
                      Judgement& judgement) {
  LinkReport& link = judgement.link;
  const bool failed = logged.outcome == LoggedLink::Outcome::Failed;
  const bool wasRun = logged.outcome != LoggedLink::Outcome::NotRun;
  if (failed ? link.verdict == Verdict::Fails && tellsSameStory(logged, judgement)
             : wasRun && link.verdict == Verdict::Links)
    return;
  const bool linksHere = link.verdict == Verdict::Links;
  link = {.output = step.output(),
          .directory = step.command.directory,
          .target = step.target,
          .linker = link.linker,
          .verdict = Verdict::Links};
  judgement.findings.clear();
  if (!wasRun) {
    link.verdict = Verdict::Pending;
    link.reason = "the log is of a dry run";
  } else if (failed) {
    link.verdict = Verdict::Fails;
    link.unresolved = loggedUndefined(logged);
    judgement.findings = diagnoseFromLog(step, knowledge);
    if (linksHere)
      link.notes.emplace_back("the files that are here now do link: they are not those of the log");
  }
}

}  // namespace linkdoctor
