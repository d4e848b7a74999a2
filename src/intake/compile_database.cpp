#include "intake/compile_database.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"
#include "linkdoctor/host/text_file.h"

namespace linkdoctor {
namespace {

void addEntry(const nlohmann::json& entry, const std::string& path, ScriptSetting setting,
              CompileDatabase& database) {
  const std::string directory = entry.at("directory");
  const std::string text = entry.value("command", "");
  setting.isForWindows = hasDrive(directory) || isWrittenForWindows(text);
  setting.directory =
      tidyPath(pathIn(folderOf(path), setting.pathMap.apply(directory, setting.isForWindows)));
  database.directories.insert(setting.directory);

  std::vector<SimpleCommand> commands(1);
  if (entry.contains("arguments"))
    for (const nlohmann::json& word : entry["arguments"])
      commands.front().words.push_back(literalWord(word.get<std::string>()));
  else if (setting.isForWindows)
    commands = parseWindowsText(text);
  else
    commands.front().words = splitLiteralWords(text);
  FoundSteps found = findSteps(std::move(commands), setting);
  const Location source{setting.absolute(entry.value("file", ""))};
  for (CompileStep& step : found.compilations)
    database.compilations.push_back({std::move(step.command), source});
  for (LinkStep& step : found.links) {
    step.location = source;
    database.links.push_back(std::move(step));
  }
}

}  // namespace

llvm::Expected<CompileDatabase> readCompileDatabase(const std::string& path, const ScriptSetting& setting) {
  auto text = readText(path);
  if (!text) return text.takeError();
  CompileDatabase database;
  try {
    const nlohmann::json entries = nlohmann::json::parse(*text);
    if (!entries.is_array()) return failure("{0}: it is no list of compile commands", path);
    for (const nlohmann::json& entry : entries) addEntry(entry, path, setting, database);
  } catch (const nlohmann::json::exception& error) {
    return failure("{0}: {1}", path, llvm::StringRef(error.what()).split("] ").second);
  }
  return database;
}

}  // namespace linkdoctor
