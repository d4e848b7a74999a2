#include "cli/request.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/STLExtras.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"

namespace linkdoctor {
namespace {

constexpr const char* kExamples = R"(Examples:
  linkdoctor analyze build/build.ninja       judge every link of a build
  linkdoctor analyze -- g++ main.o -lfoo     judge one command
  linkdoctor fix build --target app          print the corrected command
  linkdoctor explain shared-order            read about a rule

Exit status: 0 if all is well, 1 on a finding, 2 if something could not be judged.)";

void addInputOptions(CLI::App& app, Request& request, std::string& linker) {
  app.add_option("INPUT", request.input,
                 "A build folder, a Ninja file, compile_commands.json, a file of commands, a log, or - for "
                 "standard input");
  app.add_option("--target", request.analysis.targets, "Only the steps with this output or target name")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  app.add_option("--linker", linker, "Judge as this linker would")
      ->check(CLI::IsMember({"bfd", "gold", "lld", "mold", "lld-link", "link", "mingw"}));
  app.add_option_function<std::vector<std::string>>(
         "--path-map",
         [&request](const std::vector<std::string>& entries) {
           for (const llvm::StringRef entry : entries) {
             const auto [from, to] = entry.split('=');
             if (from.empty() || to.empty())
               throw CLI::ValidationError("--path-map", "it needs the form FROM=TO");
             request.pathMap.entries.emplace_back(from, realPath(to));
           }
         },
         "Where a folder of the build's machine is on this one")
      ->type_name("FROM=TO")
      ->allow_extra_args(false);
  app.add_flag("--verify", request.analysis.verifies,
               "Also run the real linker, with its outputs in a temporary folder");
  app.add_option("--search", request.analysis.searchFolders, "Also look here for what is missing")
      ->type_name("DIR")
      ->check(CLI::ExistingDirectory.description(""))
      ->allow_extra_args(false);
  app.add_option("--rules", request.ruleFolders, "Also read the .json rules in this folder")
      ->type_name("DIR")
      ->allow_extra_args(false);
  app.footer("Instead of INPUT, `-- COMMAND` names one command, run from the current folder.");
}

}  // namespace

llvm::Expected<Request> parseRequest(std::vector<std::string> words) {
  Request request;
  const auto divider = llvm::find(words, "--");
  const bool hasCommand = divider != words.end();
  if (hasCommand) request.command.assign(divider + 1, words.end());
  words.erase(divider, words.end());

  CLI::App app("Finds out why a link fails, and prints a command that links.", "linkdoctor");
  app.set_version_flag("--version", "linkdoctor " LINKDOCTOR_VERSION);
  app.footer(kExamples);
  std::string linker;
  std::string failOn = "error";
  CLI::App& analyze = *app.add_subcommand("analyze", "Judge the links of a build, and name the root causes");
  addInputOptions(analyze, request, linker);
  analyze.add_option("--format", request.format, "The form of the report")
      ->check(CLI::IsMember({"text", "json"}));
  analyze.add_flag("--notes", request.showsNotes, "Show findings of severity note as well");
  analyze.add_flag("--trace", request.analysis.traces, "List the extracted members and the needed libraries");
  analyze.add_option("--fail-on", failOn, "The least severity that gives exit status 1")
      ->check(CLI::IsMember({"error", "warning"}));
  analyze.add_flag("--strict", request.isStrict, "Exit with status 2 if a step is pending");
  CLI::App& fix = *app.add_subcommand("fix", "Print the corrected command alone");
  addInputOptions(fix, request, linker);
  fix.add_flag("--patch", request.printsPatch, "Print the edit to CMakeLists.txt instead, for git apply");
  CLI::App& explain = *app.add_subcommand("explain", "Print a rule's page, or list the rules");
  explain.add_option("RULE", request.text, "A rule's name, as shown in brackets");
  app.require_subcommand(0, 1);

  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::CallForVersion& version) {
    return Request{.text = message("{0}\n", version.what())};
  } catch (const CLI::Success&) {
    return Request{.text = app.help()};
  } catch (const CLI::ParseError& error) {
    return failure("{0}; see linkdoctor --help", error.what());
  }
  if (app.get_subcommands().empty())
    return failure("name a command: analyze, fix or explain; see linkdoctor --help");
  if (hasCommand && (request.command.empty() || !request.input.empty() || explain.parsed()))
    return failure("give analyze or fix either an input, or a command behind --");
  request.action = explain.parsed() ? Request::Action::Explain : Request::Action::Analyze;
  if (fix.parsed()) request.action = Request::Action::Fix;
  request.analysis.linker = linkerNamed(linker);
  request.failsOnWarning = failOn == "warning";
  return request;
}

}  // namespace linkdoctor
