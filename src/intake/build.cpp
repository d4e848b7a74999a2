#include "linkdoctor/intake/build.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "intake/cmake_tree.h"
#include "intake/ninja_build.h"
#include "intake/step_finder.h"
#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"
#include "linkdoctor/host/text_file.h"

namespace linkdoctor {
namespace {

bool isCMakeLinkScript(llvm::StringRef path) {
  const std::string folder = folderOf(path);
  return fileName(path) == "link.txt" && llvm::StringRef(folder).ends_with(".dir") &&
         fileName(folderOf(folder)) == "CMakeFiles";
}

/// CMake runs the lines of its link.txt itself, without a shell.
std::vector<SimpleCommand> literalLines(llvm::StringRef text) {
  std::vector<SimpleCommand> commands;
  unsigned line = 0;
  for (const llvm::StringRef words : llvm::split(text, '\n'))
    commands.push_back({splitLiteralWords(words), ++line});
  return commands;
}

/// `path` is empty for standard input.
llvm::Expected<Build> readCommands(const std::string& path, llvm::StringRef currentFolder,
                                   const std::string& home) {
  const std::string name = path.empty() ? "standard input" : path;
  auto text = path.empty() ? readStandardInput() : readText(path);
  if (!text) return text.takeError();
  if (llvm::StringRef(*text).trim().empty()) return failure("{0}: it is empty", name);

  const bool fromCMake = isCMakeLinkScript(path);
  ScriptSetting setting{.directory = path.empty() ? currentFolder.str() : folderOf(path), .home = home};
  if (fromCMake) setting.directory = folderOf(folderOf(setting.directory));
  auto commands = fromCMake ? literalLines(*text) : parseShellText(*text);
  if (!commands) return failure("{0}:{1}", name, llvm::toString(commands.takeError()));

  Build build{.steps = findLinkSteps(std::move(*commands), setting)};
  for (LinkStep& step : build.steps) {
    step.command.distrustedFolders = {setting.directory, currentFolder.str()};
    if (fromCMake) step.target = llvm::StringRef(fileName(folderOf(path))).drop_back(4);
    if (step.location && !path.empty())
      step.location->file = path;
    else
      step.location.reset();
  }
  return build;
}

}  // namespace

llvm::Expected<Build> readBuild(llvm::StringRef input, llvm::StringRef currentFolder,
                                const Environment& environment) {
  std::string path = input == "-" ? "" : pathIn(currentFolder, input);
  if (llvm::sys::fs::is_directory(path)) {
    path = pathIn(path, "build.ninja");
    if (!llvm::sys::fs::exists(path))
      return failure(
          "{0}: there is no build.ninja in this folder; name a Ninja file or a file that holds a link "
          "command",
          input);
  }
  if (!path.empty()) path = pathIn(realPath(folderOf(path)), fileName(path));
  const std::string home = valueOf(environment, "HOME");
  auto build = llvm::StringRef(path).ends_with(".ninja") ? readNinjaBuild(path, home)
                                                         : readCommands(path, currentFolder, home);
  if (build && !build->steps.empty()) readCMakeTree(*build);
  if (build && build->steps.empty())
    return failure("{0}: it holds no link command", path.empty() ? "standard input" : path);
  return build;
}

llvm::Expected<Build> buildOfCommand(llvm::ArrayRef<std::string> words, llvm::StringRef currentFolder) {
  SimpleCommand command;
  llvm::transform(words, std::back_inserter(command.words), literalWord);
  Build build{.steps = findLinkSteps({command}, {.directory = currentFolder.str()})};
  if (build.steps.empty()) return failure("this is not a link command: {0}", llvm::join(words, " "));
  for (LinkStep& step : build.steps) step.location.reset();
  return build;
}

}  // namespace linkdoctor
