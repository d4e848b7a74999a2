#include "linkdoctor/intake/ninja_manifest.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "intake/ninja_lexer.h"
#include "linkdoctor/command/command.h"
#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"
#include "linkdoctor/host/text_file.h"

namespace linkdoctor {
namespace {

// Far above real use; variables that double themselves would otherwise fill the memory.
constexpr size_t kLongestValue = size_t{64} << 20;
constexpr size_t kDeepestNesting = 100;

const std::string* find(const NinjaScope* scope, llvm::StringRef name) {
  for (; scope != nullptr; scope = scope->parent)
    if (const auto found = scope->variables.find(name); found != scope->variables.end())
      return &found->second;
  return nullptr;
}

const std::string* findOwn(const NinjaEdge& edge, llvm::StringRef name) {
  for (const auto& [key, value] : llvm::reverse(edge.variables))
    if (key == name) return &value;
  return nullptr;
}

const NinjaRule* findRule(const NinjaScope* scope, llvm::StringRef name) {
  for (; scope != nullptr; scope = scope->parent)
    if (const auto found = scope->rules.find(name); found != scope->rules.end()) return &found->second;
  return nullptr;
}

class FileParser {
 public:
  /// `open` holds the files that are being read, this one last.
  FileParser(NinjaManifest& manifest, NinjaScope& scope, std::vector<llvm::StringRef> open,
             llvm::StringRef text)
      : manifest_(manifest), scope_(scope), open_(std::move(open)), lexer_(open_.back(), text) {}

  llvm::Error parse() {
    while (lexer_.nextStatement()) {
      const llvm::StringRef word = lexer_.name("a statement");
      if (word == "build") {
        edge();
      } else if (word == "rule") {
        rule();
      } else if (word == "pool") {
        lexer_.name("a pool name");
        lexer_.endOfLine();
        indentedVariables();
      } else if (word == "default") {
        paths();
        lexer_.endOfLine();
      } else if (word == "include" || word == "subninja") {
        if (auto error = include(word == "subninja")) return error;
      } else {
        lexer_.expect("=");
        std::string value = expand(lexer_.value());
        scope_.variables[word] = std::move(value);
      }
    }
    return lexer_.error();
  }

 private:
  std::string expand(const NinjaText& text, const NinjaEdge* edge = nullptr) {
    std::string result;
    for (const NinjaText::Piece& piece : text.pieces) {
      const std::string* value = &piece.text;
      if (piece.isVariable) value = edge != nullptr ? findOwn(*edge, piece.text) : nullptr;
      if (value == nullptr) value = find(&scope_, piece.text);
      if (value != nullptr) result += *value;
      if (result.size() <= kLongestValue) continue;
      lexer_.fail("a value grows beyond 64 MiB");
      break;
    }
    return result;
  }

  std::vector<NinjaText> paths() {
    std::vector<NinjaText> result;
    for (NinjaText path = lexer_.path(); !path.pieces.empty(); path = lexer_.path())
      result.push_back(std::move(path));
    return result;
  }

  std::vector<NinjaText> pathsAfter(llvm::StringRef bar) {
    return lexer_.accept(bar) ? paths() : std::vector<NinjaText>();
  }

  std::vector<std::pair<llvm::StringRef, NinjaText>> indentedVariables() {
    std::vector<std::pair<llvm::StringRef, NinjaText>> variables;
    while (lexer_.nextIndentedLine()) {
      const llvm::StringRef name = lexer_.name("a variable name");
      lexer_.expect("=");
      variables.emplace_back(name, lexer_.value());
    }
    return variables;
  }

  void rule() {
    const unsigned line = lexer_.line();
    const llvm::StringRef name = lexer_.name("a rule name");
    lexer_.endOfLine();
    const auto [entry, isNew] = scope_.rules.try_emplace(name, NinjaRule{.name = name.str()});
    if (!isNew) lexer_.failAt(line, "duplicate rule '" + name + "'");
    for (auto& [key, text] : indentedVariables()) entry->second.variables[key] = std::move(text);
    if (!entry->second.variables.contains("command"))
      lexer_.failAt(line, "rule '" + name + "' has no command");
  }

  void edge() {
    NinjaEdge edge{.scope = &scope_, .file = lexer_.file(), .line = lexer_.line()};
    const std::vector<NinjaText> outputs = paths();
    const std::vector<NinjaText> implicitOutputs = pathsAfter("|");
    if (outputs.empty() && implicitOutputs.empty()) lexer_.fail("expected a path");
    lexer_.expect(":");
    const llvm::StringRef ruleName = lexer_.name("a rule name");
    edge.rule = findRule(&scope_, ruleName);
    if (edge.rule == nullptr) lexer_.fail("unknown rule '" + ruleName + "'");
    const std::vector<NinjaText> inputs = paths();
    const std::vector<NinjaText> implicitInputs = pathsAfter("|");
    pathsAfter("||");
    pathsAfter("|@");
    lexer_.endOfLine();
    // An edge's variables do not see one another, but its paths see them.
    for (const auto& [name, text] : indentedVariables()) edge.variables.emplace_back(name, expand(text));
    for (const NinjaText& path : llvm::concat<const NinjaText>(outputs, implicitOutputs))
      edge.outputs.push_back(tidyPath(expand(path, &edge)));
    for (const NinjaText& path : llvm::concat<const NinjaText>(inputs, implicitInputs))
      edge.inputs.push_back(tidyPath(expand(path, &edge)));
    edge.explicitOutputs = outputs.size();
    edge.explicitInputs = inputs.size();
    manifest_.edges.push_back(std::move(edge));
  }

  llvm::Error include(bool opensScope) {
    const unsigned line = lexer_.line();
    const std::string path = tidyPath(pathIn(manifest_.directory, expand(lexer_.path())));
    lexer_.endOfLine();
    if (llvm::is_contained(open_, path) || open_.size() > kDeepestNesting)
      lexer_.failAt(line, path + " includes itself");
    if (lexer_.failed()) return lexer_.error();
    auto text = readText(path);
    if (!text) return failure("{0}:{1}: {2}", lexer_.file(), line, llvm::toString(text.takeError()));
    std::vector<llvm::StringRef> open = open_;
    open.emplace_back(manifest_.files.emplace_back(path));
    NinjaScope& scope = opensScope ? manifest_.scopes.emplace_back(NinjaScope{.parent = &scope_}) : scope_;
    return FileParser(manifest_, scope, std::move(open), *text).parse();
  }

  NinjaManifest& manifest_;
  NinjaScope& scope_;
  std::vector<llvm::StringRef> open_;
  NinjaLexer lexer_;
};

using Quoter = std::string (*)(llvm::StringRef);

std::string asItIs(llvm::StringRef path) { return path.str(); }

std::string quoteAsNinjaDoes(llvm::StringRef path) {
  const std::string quoted = shellQuote(path);
  const bool isPlain =
      llvm::all_of(path, [](char c) { return llvm::isAlnum(c) || llvm::StringRef("_+-./").contains(c); });
  return isPlain || quoted != path ? quoted : "'" + quoted + "'";
}

std::string joinPaths(llvm::ArrayRef<std::string> paths, llvm::StringRef separator, Quoter quoted) {
  return llvm::join(llvm::map_range(paths, quoted), separator);
}

llvm::Error append(std::string& result, const NinjaEdge& edge, llvm::StringRef name, Quoter quoted,
                   size_t depth) {
  if (depth > kDeepestNesting || result.size() > kLongestValue)
    return failure("{0}:{1}: the variable '{2}' expands without end", edge.file, edge.line, name);
  // An edge without variables of its own has the file's scope for one, which then outranks the rule.
  const auto inFile = edge.scope->variables.find(name);
  const auto inRule = edge.rule->variables.find(name);
  if (name == "in" || name == "in_newline") {
    result += joinPaths(llvm::ArrayRef(edge.inputs).take_front(edge.explicitInputs),
                        name == "in" ? " " : "\n", quoted);
  } else if (name == "out") {
    result += joinPaths(llvm::ArrayRef(edge.outputs).take_front(edge.explicitOutputs), " ", quoted);
  } else if (const std::string* own = findOwn(edge, name)) {
    result += *own;
  } else if (edge.variables.empty() && inFile != edge.scope->variables.end()) {
    result += inFile->second;
  } else if (inRule != edge.rule->variables.end()) {
    for (const NinjaText::Piece& piece : inRule->second.pieces) {
      if (!piece.isVariable)
        result += piece.text;
      else if (auto error = append(result, edge, piece.text, quoted, depth + 1))
        return error;
    }
  } else if (const std::string* outer = find(edge.scope, name)) {
    result += *outer;
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<std::unique_ptr<NinjaManifest>> readNinjaManifest(llvm::StringRef path) {
  auto text = readText(path);
  if (!text) return text.takeError();
  auto manifest = std::make_unique<NinjaManifest>();
  manifest->directory = folderOf(path);
  NinjaScope& scope = manifest->scopes.emplace_back();
  scope.rules["phony"].name = "phony";
  if (auto error = FileParser(*manifest, scope, {manifest->files.emplace_back(path)}, *text).parse())
    return error;
  return manifest;
}

llvm::Expected<std::string> evaluate(const NinjaEdge& edge, llvm::StringRef variable, bool isForWindows) {
  std::string result;
  // These two name files for Ninja itself; every other value ends up in a shell.
  const Quoter forShell = isForWindows ? windowsQuote : quoteAsNinjaDoes;
  const Quoter quoted = variable == "rspfile" || variable == "depfile" ? asItIs : forShell;
  if (auto error = append(result, edge, variable, quoted, 0)) return error;
  return result;
}

}  // namespace linkdoctor
