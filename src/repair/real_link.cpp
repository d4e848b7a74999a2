#include "linkdoctor/repair/real_link.h"

#include <llvm/ADT/STLExtras.h>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"
#include "linkdoctor/repair/edit.h"

namespace linkdoctor {

std::string obstacleToRealLink(const Attempt& attempt, const Toolchain& toolchain) {
  const Command& command = attempt.command;
  if (!attempt.plan.isComplete && attempt.plan.faults.empty())
    return "its outputs are not known, so they cannot be redirected";
  if (command.isForWindows || attempt.plan.linker.kind == Linker::Link) return "it is a command for Windows";
  return toolchain.locate(command, command.program) ? "" : command.program + " is not installed";
}

llvm::Expected<Completion> linkForReal(const Attempt& attempt, const Toolchain& toolchain,
                                       std::optional<Linker> linker) {
  if (const std::string obstacle = obstacleToRealLink(attempt, toolchain); !obstacle.empty())
    return failure("{0}", obstacle);
  const Command& original = attempt.command;
  const auto& program = toolchain.locate(original, original.program);
  auto folder = TemporaryFolder::create();
  if (!folder) return folder.takeError();
  const std::string output = pathIn(folder->path(), fileName(attempt.plan.options.output));
  if (!linker) linker = original.launcherLinker;

  Edit edit(attempt);
  for (const ArgumentRange writer : attempt.plan.writers) edit.remove(writer);
  for (const auto& [index, argument] : llvm::enumerate(original.arguments))
    if (argument.role == Argument::Role::Output || hasSideEffects(argument) ||
        (linker && llvm::StringRef(argument.text).starts_with("--ld-path=")))
      edit.remove({index, 1});
  // The last -o wins, also over one that is passed straight to the linker.
  const bool isForMicrosoft = isMicrosoft(attempt.plan.linker.kind);
  const Command command =
      edit.append(isForMicrosoft ? edit.forLinker({"/out:" + output}) : edit.forLinker({"-o", output}))
          .result();

  Invocation invocation{{program->path},
                        command.directory,
                        {{"TMPDIR", folder->path()}, {"LC_ALL", "C"}, {"CCACHE_DISABLE", "1"}}};
  for (const Argument& argument : command.arguments)
    llvm::append_range(invocation.words, wordsOf(command, argument));
  if (command.tool == Tool::Driver || command.tool == Tool::Nvcc)
    invocation.words.insert(invocation.words.end(), {"-o", output});
  if (linker && attempt.plan.linker.path.empty())
    return failure("{0} is not installed", linkerTitle(*linker));
  if (linker && command.tool == Tool::Driver)
    invocation.words.push_back(("-fuse-ld=" + linkerName(*linker)).str());
  else if (linker)
    invocation.words.front() = attempt.plan.linker.path;
  for (const auto& [name, value] : command.assignments)
    if (command.distrustedFolders.empty() || name == "LIBRARY_PATH" || name == "LIB" || name == "LD_RUN_PATH")
      invocation.environment.emplace(name, value);
  // From a stranger's text, LD_LIBRARY_PATH would also choose the linker's own libraries.
  if (const std::string path = valueOf(command.assignments, "LD_LIBRARY_PATH");
      !path.empty() && !command.distrustedFolders.empty())
    llvm::append_range(invocation.words, wordsOf(command, edit.forLinker({"-rpath-link=" + path}).front()));
  invocation.environment.insert(toolchain.environment().begin(), toolchain.environment().end());
  return runProgram(invocation);
}

}  // namespace linkdoctor
