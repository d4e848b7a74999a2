#include "linkdoctor/intake/products.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace linkdoctor {
namespace {

constexpr unsigned kLongestChain = 2000;

}  // namespace

void Products::add(Recipe recipe) {
  if (recipe.outputs.empty()) return;
  if (const auto earlier = makers_.find(recipe.outputs.front()); earlier != makers_.end()) {
    Recipe& first = recipes_[earlier->second];
    llvm::append_range(first.inputs, recipe.inputs);
    first.archives |= recipe.archives;
    return;
  }
  for (const llvm::StringRef output : recipe.outputs) {
    makers_.try_emplace(output, recipes_.size());
    if (output.contains("-stamp/") && output.ends_with("-install")) stamps_.push_back(output.str());
  }
  recipes_.push_back(std::move(recipe));
  states_.push_back(State::Unvisited);
}

const Recipe* Products::recipeOf(llvm::StringRef path) const {
  const auto maker = makers_.find(path);
  return maker == makers_.end() ? nullptr : &recipes_[maker->second];
}

bool Products::isDue(llvm::StringRef path) const {
  if (!makers_.contains(path)) return false;
  if (!timeOf(path)) return true;
  const std::lock_guard lock(mutex_);
  return isDueLocked(path, 0);
}

std::vector<std::string> Products::compiledMembersOf(llvm::StringRef archive) const {
  const Recipe* recipe = recipeOf(archive);
  std::vector<std::string> members;
  if (recipe == nullptr || !recipe->archives) return members;
  llvm::DenseSet<llvm::StringRef> seen;
  for (const std::string& input : recipe->inputs) {
    if ((!llvm::StringRef(input).ends_with(".o") && !llvm::StringRef(input).ends_with(".obj")) ||
        !seen.insert(input).second)
      continue;
    if (isDue(input) || !llvm::sys::fs::exists(input)) return {};
    members.push_back(input);
  }
  return members;
}

bool Products::uses(llvm::StringRef path) const {
  const auto gather = [&] {
    llvm::StringSet<> inputs;
    for (const Recipe& recipe : recipes_) inputs.insert(recipe.inputs.begin(), recipe.inputs.end());
    return inputs;
  };
  return used_.get(gather).contains(path);
}

const std::vector<std::string>& Products::all() const {
  return sorted_.get([&] {
    std::vector<std::string> paths(makers_.keys().begin(), makers_.keys().end());
    llvm::sort(paths);
    return paths;
  });
}

bool Products::hasUndeclaredOutputs() const {
  return llvm::any_of(stamps_, [&](const std::string& stamp) { return isDue(stamp); });
}

std::optional<llvm::sys::TimePoint<>> Products::timeOf(llvm::StringRef path) const {
  return times_.get(path, [&] {
    llvm::sys::fs::file_status status;
    return llvm::sys::fs::status(path, status) ? std::nullopt
                                               : std::optional(status.getLastModificationTime());
  });
}

bool Products::isDueLocked(llvm::StringRef path, unsigned depth) const {
  const auto maker = makers_.find(path);
  if (maker == makers_.end() || depth > kLongestChain) return false;
  const auto made = timeOf(path);
  if (!made) return true;
  State& state = states_[maker->second];
  if (state != State::Unvisited) return state == State::Due;
  state = State::Current;  // Ends a dependency cycle.
  const Recipe& recipe = recipes_[maker->second];
  const auto isNewer = [&](const std::string& input) {
    return isDueLocked(input, depth + 1) || (!recipe.mayBeOlder && timeOf(input) > made);
  };
  if (llvm::any_of(recipe.inputs, isNewer)) state = State::Due;
  return state == State::Due;
}

}  // namespace linkdoctor
