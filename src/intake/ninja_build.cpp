#include "intake/ninja_build.h"

#include <mutex>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include "intake/step_finder.h"
#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"
#include "linkdoctor/intake/ninja_manifest.h"

namespace linkdoctor {
namespace {

class NinjaProducts final : public Products {
 public:
  explicit NinjaProducts(std::unique_ptr<NinjaManifest> manifest)
      : manifest_(std::move(manifest)), states_(manifest_->edges.size(), State::Unvisited) {
    for (const auto& [index, edge] : llvm::enumerate(manifest_->edges))
      if (edge.rule->name != "phony")
        for (const std::string& output : edge.outputs) makers_[absolute(output)] = index;
  }

  bool isDue(llvm::StringRef path) const override {
    if (!makers_.contains(path)) return false;
    const std::lock_guard lock(mutex_);
    return isDueLocked(path, 0);
  }

  std::vector<std::string> all() const override {
    std::vector<std::string> paths(makers_.keys().begin(), makers_.keys().end());
    llvm::sort(paths);
    return paths;
  }

  std::vector<std::string> ingredientsOf(llvm::StringRef path) const override {
    std::vector<std::string> paths;
    if (const auto maker = makers_.find(path); maker != makers_.end())
      for (const std::string& input : manifest_->edges[maker->second].inputs)
        paths.push_back(absolute(input));
    return paths;
  }

 private:
  enum class State : uint8_t { Unvisited, Current, Due };
  static constexpr unsigned kLongestChain = 2000;

  std::string absolute(llvm::StringRef path) const { return tidyPath(pathIn(manifest_->directory, path)); }

  std::optional<llvm::sys::TimePoint<>> timeOf(llvm::StringRef path) const {
    const auto [entry, isNew] = times_.try_emplace(path);
    llvm::sys::fs::file_status status;
    if (isNew && !llvm::sys::fs::status(path, status)) entry->second = status.getLastModificationTime();
    return entry->second;
  }

  bool isDueLocked(llvm::StringRef path, unsigned depth) const {
    const auto maker = makers_.find(path);
    if (maker == makers_.end() || depth > kLongestChain) return false;
    const auto made = timeOf(path);
    if (!made) return true;
    State& state = states_[maker->second];
    if (state != State::Unvisited) return state == State::Due;
    state = State::Current;  // Ends a dependency cycle.
    const NinjaEdge& edge = manifest_->edges[maker->second];
    // A restat rule may leave its output older than its inputs.
    const bool mayBeOlder = !llvm::expectedToOptional(evaluate(edge, "restat")).value_or("").empty();
    for (const std::string& input : edge.inputs) {
      const std::string ingredient = absolute(input);
      if (isDueLocked(ingredient, depth + 1) || (!mayBeOlder && timeOf(ingredient) > made)) {
        state = State::Due;
        break;
      }
    }
    return state == State::Due;
  }

  std::unique_ptr<NinjaManifest> manifest_;
  llvm::StringMap<size_t> makers_;
  mutable std::mutex mutex_;
  mutable std::vector<State> states_;
  mutable llvm::StringMap<std::optional<llvm::sys::TimePoint<>>> times_;
};

/// Most edges compile one file, which their rule shows without any expanding.
bool onlyCompiles(const NinjaEdge& edge) {
  const auto command = edge.rule->variables.find("command");
  if (command == edge.rule->variables.end()) return true;
  bool compiles = false;
  for (const NinjaText::Piece& piece : command->second.pieces) {
    if (piece.text.find_first_of("&;|\n") != std::string::npos ||
        piece.text.find("sh -c") != std::string::npos)
      return false;
    compiles |= llvm::StringRef(piece.text).contains(" -c ");
  }
  return compiles;
}

/// CMake names a link rule LANGUAGE_KIND_LINKER__TARGET_CONFIGURATION.
std::string targetOf(const NinjaEdge& edge) {
  return llvm::StringRef(edge.rule->name).split("_LINKER__").second.rsplit('_').first.str();
}

llvm::Error addSteps(Build& build, const NinjaEdge& edge, ScriptSetting setting) {
  std::string command;
  std::string responseFile;
  if (auto error = evaluate(edge, "command").moveInto(command)) return error;
  if (auto error = evaluate(edge, "rspfile").moveInto(responseFile)) return error;
  if (auto error = evaluate(edge, "rspfile_content").moveInto(setting.responseFile.text)) return error;
  if (!responseFile.empty()) setting.responseFile.path = tidyPath(pathIn(setting.directory, responseFile));
  auto commands = parseShellText(command);
  if (!commands) {
    // A custom command may use syntax beyond this reader; only one that could be a link matters.
    const std::string problem = llvm::toString(commands.takeError());
    if (llvm::none_of(splitLiteralWords(command),
                      [](const Word& word) { return toolNamed(word.text) != Tool::Other; }))
      return llvm::Error::success();
    return failure("{0}:{1}: in its command,{2}", edge.file, edge.line,
                   llvm::StringRef(problem).split(':').second);
  }
  for (LinkStep& step : findLinkSteps(std::move(*commands), setting)) {
    step.location = Location{edge.file.str(), edge.line};
    step.target = targetOf(edge);
    build.steps.push_back(std::move(step));
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<Build> readNinjaBuild(llvm::StringRef path, llvm::StringRef home) {
  auto manifest = readNinjaManifest(path);
  if (!manifest) return manifest.takeError();
  Build build;
  const ScriptSetting setting{.directory = (*manifest)->directory, .home = home.str()};
  for (const NinjaEdge& edge : (*manifest)->edges) {
    if (onlyCompiles(edge)) continue;
    if (auto error = addSteps(build, edge, setting)) return error;
  }
  build.products = std::make_unique<NinjaProducts>(std::move(*manifest));
  return build;
}

}  // namespace linkdoctor
