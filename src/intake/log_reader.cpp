#include "intake/log_reader.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "intake/log_lines.h"
#include "intake/log_messages.h"
#include "linkdoctor/host/paths.h"

namespace linkdoctor {
namespace {

namespace fs = llvm::sys::fs;
using Kind = LoggedError::Kind;

/// A quick test that spares most lines the shell's parser.
bool mayBeLinkCommand(llvm::StringRef line) {
  if (line.contains(" -c ") || line.contains(" /c ")) return line.contains("nvcc") || line.contains("sh -c ");
  return !line.contains("--mode=link") &&
         (line.contains(" -o ") || line.contains_insensitive("out:") || line.contains(".o ") ||
          line.ends_with(".o") || line.contains(".obj"));
}

/// The output in CMake's "Linking CXX executable app" or Meson's "Linking target app".
llvm::StringRef announcedOutput(llvm::StringRef line) {
  if (!line.starts_with("Linking ")) return "";
  for (const llvm::StringRef kind :
       {" executable ", " shared library ", " shared module ", " device code ", " target "})
    if (line.contains(kind) && !line.ends_with(".a")) return line.split(kind).second;
  return "";
}

class LogReader {
 public:
  explicit LogReader(ScriptSetting setting) : setting_(std::move(setting)), folders_{setting_.directory} {}

  void read(llvm::StringRef line, unsigned number) {
    const bool isProgress = consumeProgress(line);
    log_.hasOutcome |= isProgress;
    if (isProgress && line.starts_with("Building ") && !line.contains(':')) return;
    if (line.consume_front(">>>")) {
      if (!pending_.empty()) pending_.back().details.push_back(line.trim().str());
    } else if (line.consume_front("FAILED: ")) {
      beginFailure(line, number);
    } else if (const llvm::StringRef output = announcedOutput(line); !output.empty()) {
      last_ = stepFor(output, number);
    } else if (std::optional<LoggedError> error =
                   line.starts_with(": &&") ? std::nullopt : recognizeMessage(line)) {
      error->line = number;
      note(std::move(*error));
    } else if (mayBeLinkCommand(line)) {
      readCommand(line, number);
    }
    if (!log_.firstError && (line.starts_with("In ") || line.starts_with("from "))) log_.context = line;
  }

  Build finish() {
    settle(owner_);
    // Scripts print "error:" and carry on.
    if (log_.firstError && !log_.firstError->source && !stop_ &&
        !llvm::StringRef(log_.firstError->text).contains("fatal"))
      log_.firstError.reset();
    settleSilentFailures();
    const auto fails = [](const LinkStep& step) {
      return step.logged->outcome == LoggedLink::Outcome::Failed;
    };
    const bool anyFails = llvm::any_of(build_.steps, fails);
    if (!log_.firstError && !anyFails) log_.firstError = stop_;
    for (LinkStep& step : build_.steps) {
      // A dry run prints what a real one does, but leaves nothing behind.
      const std::string& folder = step.command.directory;
      if (!fails(step) && !log_.firstError && !anyFails && !fs::exists(pathIn(folder, step.output())) &&
          (fs::exists(pathIn(folder, "Makefile")) || fs::exists(pathIn(folder, "build.ninja"))))
        step.logged->outcome = LoggedLink::Outcome::NotRun;
    }
    log_.hasOutcome |= log_.firstError.has_value();
    if (log_.folder.empty()) log_.folder = folders_.front();
    build_.log = std::move(log_);
    return std::move(build_);
  }

 private:
  static constexpr size_t kNone = ~size_t{0};

  size_t stepNamed(llvm::StringRef output) const {
    const auto found = byOutput_.find(fileName(output));
    return found == byOutput_.end() ? kNone : found->second;
  }

  size_t stepFor(llvm::StringRef output, unsigned number) {
    const auto [entry, isNew] = byOutput_.try_emplace(fileName(output), build_.steps.size());
    if (isNew)
      build_.steps.push_back({.command = {.directory = folders_.back()},
                              .location = Location{.line = number},
                              .unreadable = "the log does not show its command",
                              .logged = LoggedLink{.output = output.str()}});
    return entry->second;
  }

  void readCommand(llvm::StringRef line, unsigned number) {
    for (const llvm::StringRef prefix : {"libtool: link: ", "+ ", "++ ", "$ "}) line.consume_front(prefix);
    setting_.directory = folders_.back();
    setting_.isForWindows = isWrittenForWindows(line);
    auto commands = llvm::expectedToOptional(parseScript(line, setting_.isForWindows));
    if (!commands) return;
    FoundSteps found = findSteps(std::move(*commands), setting_);
    for (CompileStep& step : found.compilations)
      build_.compilations.push_back({std::move(step.command), Location{.line = number}});
    for (LinkStep& step : found.links) {
      const std::string output = step.output();
      last_ = stepFor(output, number);
      // Two folders may each have a program of one name.
      if (const LinkStep& old = build_.steps[last_];
          !old.command.program.empty() &&
          pathIn(old.command.directory, old.output()) != pathIn(step.command.directory, output)) {
        byOutput_.erase(fileName(output));
        last_ = stepFor(output, number);
      }
      step.location->line = number;
      step.logged = std::move(build_.steps[last_].logged);
      build_.steps[last_] = std::move(step);
    }
  }

  /// Ninja names what failed, and then prints its command and its messages in one piece.
  void beginFailure(llvm::StringRef outputs, unsigned number) {
    settle(owner_);
    if (outputs.starts_with("[code=")) outputs = outputs.split("] ").second;
    last_ = stepNamed(outputs.split(' ').first);
    failed_ = outputs.split(' ').first;
    if (last_ != kNone)
      blamed_.emplace_back(last_, LoggedError{.text = "FAILED: " + failed_, .line = number});
  }

  /// A step can fail without a word from the linker: it was killed, or its sources did not compile.
  void settleSilentFailures() {
    for (const auto& [step, complaint] : blamed_) {
      LoggedLink& logged = *build_.steps[step].logged;
      if (logged.errors.empty() && !log_.firstError) logged.errors.push_back(complaint);
      logged.outcome = LoggedLink::Outcome::Failed;
    }
    std::erase_if(build_.steps, [&](const LinkStep& step) {
      const bool compiles = llvm::any_of(step.command.arguments, [](const Argument& argument) {
        return argument.role == Argument::Role::Source;
      });
      return log_.firstError && step.logged->errors.empty() &&
             (compiles || step.logged->outcome == LoggedLink::Outcome::Failed);
    });
  }

  /// Gives the messages that have gathered to a step.
  void settle(size_t step) {
    const auto isError = [](const LoggedError& error) {
      return error.kind != Kind::NeededNotFound && !llvm::StringRef(error.text).contains("skipping");
    };
    if (llvm::any_of(pending_, isError)) {
      if (step == kNone) step = stepFor(failed_.empty() ? "the output" : failed_, pending_.front().line);
      LoggedLink& logged = *build_.steps[step].logged;
      // Docker prints the end of a failed step once more.
      if (logged.outcome != LoggedLink::Outcome::Failed) logged.errors = std::move(pending_);
      logged.outcome = LoggedLink::Outcome::Failed;
    }
    pending_.clear();
    isClosed_ = false;
  }

  void enter(llvm::StringRef named) {
    const std::string folder = setting_.pathMap.apply(named, hasDrive(named));
    const bool isThere = !log_.folder.empty() && llvm::StringRef(log_.folder).ends_with("/" + folder);
    folders_.push_back(isThere ? log_.folder : tidyPath(pathIn(folders_.front(), folder)));
    if (log_.folder.empty()) log_.folder = folders_.back();
  }

  /// With parallel jobs, only make's own line tells whose messages those were.
  void blameTarget(LoggedError error) {
    const llvm::StringRef target = llvm::StringRef(error.subject).contains(": ")
                                       ? llvm::StringRef(error.subject).rsplit(": ").second
                                       : error.subject;
    const size_t known = stepNamed(target);
    if (known == kNone && owner_ == kNone) failed_ = target;
    settle(known == kNone ? owner_ : known);
    if (llvm::StringRef(error.text).ends_with("(ignored)")) return;
    if (known != kNone) {
      blamed_.emplace_back(known, error);
      if (const llvm::StringRef folder = llvm::StringRef(error.subject).split("CMakeFiles/").second;
          folder.contains(".dir/"))
        build_.steps[known].target = folder.split(".dir/").first;
    }
    if (!stop_) stop_ = std::move(error);
  }

  void note(LoggedError error) {
    switch (error.kind) {
      case Kind::Configured: log_.folder.clear(); [[fallthrough]];
      case Kind::Enter: enter(error.subject); break;
      case Kind::Leave: folders_.resize(std::max<size_t>(1, folders_.size() - 1)); break;
      case Kind::Target: blameTarget(std::move(error)); break;
      case Kind::Build:
        if (!stop_) stop_ = std::move(error);
        break;
      case Kind::Compile:
        if (log_.firstError)
          log_.furtherErrors += error.text != log_.firstError->text ? 1 : 0;
        else
          log_.firstError = std::move(error);
        break;
      default:
        if (isClosed_ && error.kind != Kind::Closing) settle(owner_);
        if (pending_.empty()) owner_ = last_;
        isClosed_ = error.kind == Kind::Closing;
        pending_.push_back(std::move(error));
    }
  }

  ScriptSetting setting_;
  std::vector<std::string> folders_;
  Build build_;
  LoggedBuild log_;
  llvm::StringMap<size_t> byOutput_;
  std::vector<LoggedError> pending_;
  std::optional<LoggedError> stop_;                     ///< The build tool's first complaint.
  std::vector<std::pair<size_t, LoggedError>> blamed_;  ///< The steps that the build tool calls failed.
  std::string failed_;
  size_t last_ = kNone;
  size_t owner_ = kNone;  ///< The last step before the pending messages.
  bool isClosed_ = false;
};

}  // namespace

bool looksLikeLog(llvm::StringRef text) {
  constexpr size_t kSample = size_t{1} << 20;
  bool isLog = false;
  forEachLogLine(text.take_front(kSample), [&](llvm::StringRef line, unsigned) {
    const bool isShell = line.starts_with("#") || line.starts_with("echo ") || line.starts_with(": &&");
    isLog = isLog || consumeProgress(line) || line.starts_with("```") || line.starts_with("libtool: ") ||
            line.starts_with("FAILED: ") || (!isShell && recognizeMessage(line));
  });
  return isLog || text.size() > 16 * kSample;
}

Build readLog(llvm::StringRef text, const ScriptSetting& setting) {
  LogReader reader(setting);
  forEachLogLine(text, [&](llvm::StringRef line, unsigned number) { reader.read(line, number); });
  return reader.finish();
}

}  // namespace linkdoctor
