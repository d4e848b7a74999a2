#include "linkdoctor/cli/program.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/FileSystem.h>

#include "cli/request.h"
#include "linkdoctor/host/message.h"
#include "linkdoctor/host/wording.h"
#include "linkdoctor/report/patch.h"

namespace linkdoctor {
namespace {

llvm::Expected<int> explain(const std::string& name, llvm::raw_ostream& out) {
  if (name.empty()) {
    for (const RuleInfo& rule : allRules())
      out << llvm::formatv("{0,-20} {1,-8} {2}\n", rule.name, severityName(rule.severity), rule.summary());
    return 0;
  }
  const RuleInfo* rule = findRule(name);
  if (rule == nullptr) return failure("there is no rule {0}; `linkdoctor explain` lists them", name);
  out << rule->page();
  return 0;
}

int statusOf(const Report& report, const Request& request) {
  const Severity threshold = request.failsOnWarning ? Severity::Warning : Severity::Error;
  if (llvm::any_of(report.findings, [&](const Finding& finding) { return finding.severity() <= threshold; }))
    return 1;
  const auto isUnjudged = [&](const LinkReport& link) {
    return link.verdict == Verdict::Unknown || (request.isStrict && link.verdict == Verdict::Pending);
  };
  return llvm::any_of(report.links, isUnjudged) ? 2 : 0;
}

llvm::Expected<int> printPatch(const Report& report, const Build& build, llvm::raw_ostream& out,
                               llvm::raw_ostream& errors) {
  if (!build.project) return failure("--patch needs the folder of a CMake build");
  // git apply takes paths from the repository's root.
  std::string root = build.project->sourceFolder();
  while (root.size() > 1 && !llvm::sys::fs::exists(pathIn(root, ".git"))) root = folderOf(root);
  auto patch = patchOf(report, root.size() > 1 ? root : build.project->sourceFolder());
  if (!patch) return patch.takeError();
  out << *patch;
  if (patch->empty()) errors << "linkdoctor: no edit of a CMakeLists.txt is known to help\n";
  return patch->empty() ? 1 : 0;
}

llvm::Expected<int> printFix(const Report& report, llvm::raw_ostream& out, llvm::raw_ostream& errors) {
  // A step that only draws a warning gives way to one that fails.
  const auto fails = [](const LinkReport& link) { return link.verdict == Verdict::Fails; };
  const bool anyFails = llvm::any_of(report.links, fails);
  std::vector<const LinkReport*> needy;
  std::vector<std::string> outputs;
  for (const LinkReport& link : report.links) {
    if (anyFails ? !fails(link) : !link.fix) continue;
    needy.push_back(&link);
    outputs.push_back(link.output);
  }
  if (needy.size() > 1) return failure("{0} need a fix; choose one with --target", listed(outputs, 5));
  if (const std::optional<Fix> fix = needy.empty() ? std::nullopt : needy.front()->fix) {
    out << fix->command << '\n';
    if (!fix->isSafe)
      errors
          << "linkdoctor: this fix changes more than the order; `linkdoctor analyze` says what to review\n";
    return 0;
  }
  errors << (needy.empty()
                 ? "linkdoctor: no link is known to need a fix\n"
                 : message("linkdoctor: no command mends {0}; `linkdoctor analyze` names the cause\n",
                           printable(outputs.front())));
  return 1;
}

}  // namespace

llvm::Expected<int> runLinkdoctor(std::vector<std::string> words, Environment environment,
                                  llvm::raw_ostream& out, llvm::raw_ostream& errors) {
  auto request = parseRequest(std::move(words));
  if (!request) return request.takeError();
  if (request->action == Request::Action::Print) {
    out << request->text;
    return 0;
  }
  if (request->action == Request::Action::Explain) return explain(request->text, out);

  const std::string folder = realPath(".");
  for (std::string& searched : request->analysis.searchFolders) searched = realPath(searched);
  const Toolchain toolchain(std::move(environment));
  const IntakeSettings intake{folder, request->pathMap, &toolchain};
  auto input =
      request->command.empty() ? readBuild(request->input, intake) : buildOfCommand(request->command, intake);
  if (!input) return input.takeError();
  auto knowledge = loadKnowledge(request->ruleFolders);
  if (!knowledge) return knowledge.takeError();
  const Catalog catalog;
  auto store = std::make_unique<FileStore>();
  auto report = analyze(*input, request->analysis, {toolchain, *knowledge, catalog, *store});
  // The process is about to end, and does so faster without freeing each file's tables.
  llvm::BuryPointer(std::move(store));
  if (!report) return report.takeError();

  if (request->printsPatch) return printPatch(*report, *input, out, errors);
  if (request->action == Request::Action::Fix) return printFix(*report, out, errors);
  const ReportStyle style{folder, request->showsNotes, request->analysis.traces};
  (request->format == "json" ? writeJson : writeText)(*report, style, out);
  return statusOf(*report, *request);
}

}  // namespace linkdoctor
