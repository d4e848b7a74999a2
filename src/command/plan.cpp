#include "linkdoctor/command/plan.h"

#include "command/linker_line.h"
#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"

namespace linkdoctor {
namespace {

/// "/usr/bin/aarch64-linux-gnu-ld.bfd" gives "aarch64-linux-gnu-".
std::string targetPrefix(const std::string& path) {
  const std::string name = fileName(realPath(path));
  const size_t end = name.rfind("-ld");
  return end == std::string::npos ? "" : name.substr(0, end + 1);
}

std::optional<std::vector<LinkerWord>> wordsOfLinker(const Command& command, const Toolchain& toolchain,
                                                     const PlanSettings& settings, Plan& plan) {
  if (!chooseLinker(command, command.program, toolchain, settings, plan)) return std::nullopt;
  std::vector<LinkerWord> words;
  for (size_t i = 0; i < command.arguments.size(); ++i) words.push_back({command.arguments[i].text, {i, 1}});
  return words;
}

}  // namespace

bool chooseLinker(const Command& command, const std::string& path, const Toolchain& toolchain,
                  const PlanSettings& settings, Plan& plan) {
  const auto& program = toolchain.locate(command, path);
  const auto own = program ? identifyLinker(program->path, toolchain) : std::nullopt;
  const auto wanted = settings.linker ? settings.linker : command.launcherLinker;
  if (wanted && wanted != own) {
    const std::string name = ("ld." + linkerName(*wanted)).str();
    auto other = toolchain.locate(command, (program ? targetPrefix(program->path) : "") + name);
    if (!other) other = toolchain.locate(command, name);
    plan.linker = {*wanted, other ? other->path : "", &toolchain};
    // The driver would hand any other linker the plug-in that lld does without.
    plan.options.llvmPlugin = own == Linker::Lld;
  } else if (program && own) {
    plan.linker = {*own, program->path, &toolchain};
    if (program->isStandIn)
      plan.notes.push_back(message("{0} was asked in place of {1}", program->path, path));
  } else {
    plan.unmodelled.push_back(
        message(program ? "{0} is none of GNU ld, gold, lld and mold" : "{0} is not installed", path));
    return false;
  }
  if (plan.linker.kind == Linker::Mold && !plan.linker.isAtLeast(2))
    plan.notes.emplace_back("mold 1 is judged by the rules of mold 2, which differ in places");
  return true;
}

Plan makePlan(const Command& command, const Toolchain& toolchain, const PlanSettings& settings) {
  Plan plan{.directory = command.directory,
            .libraryPath = toolchain.variable(command, "LD_LIBRARY_PATH"),
            .runPathVariable = toolchain.variable(command, "LD_RUN_PATH"),
            .driverLibraryPath = toolchain.variable(command, "LIBRARY_PATH")};
  std::optional<std::vector<LinkerWord>> words;
  if (command.tool == Tool::Driver)
    words = expandDriver(command, toolchain, settings, plan);
  else if (command.tool == Tool::Linker)
    words = wordsOfLinker(command, toolchain, settings, plan);
  else
    plan.unmodelled.push_back(message("links by {0} are not modelled", fileName(command.program)));
  if (words && settings.asNeededByDefault) words->insert(words->begin(), {"--as-needed"});
  if (words) readLinkerWords(*words, command.arguments.size(), plan);
  plan.isComplete = words.has_value();

  for (const Argument& argument : command.arguments) {
    if (argument.role == Argument::Role::Output) plan.options.output = argument.text;
    if (argument.role == Argument::Role::Source) plan.sources.push_back(argument.text);
  }
  return plan;
}

}  // namespace linkdoctor
