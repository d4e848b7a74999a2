#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>

#include "linkdoctor/host/embedded_files.h"
#include "linkdoctor/host/json_reader.h"
#include "linkdoctor/host/message.h"
#include "linkdoctor/host/paths.h"
#include "linkdoctor/host/text_file.h"
#include "linkdoctor/knowledge/knowledge.h"

namespace linkdoctor {
namespace {

constexpr int kVersion = 1;

std::vector<std::string> patterns(JsonReader& entry, const char* key) {
  std::vector<std::string> list = entry.texts(key);
  for (const llvm::StringRef pattern : list)
    if (pattern.contains('[') && !llvm::expectedToOptional(llvm::GlobPattern::create(pattern)))
      entry.fail(key, message("has the malformed pattern {0}", pattern));
  return list;
}

KnownLibrary readLibrary(JsonReader& entry) {
  using Kind = KnownLibrary::Kind;
  const auto kind = llvm::StringSwitch<std::optional<Kind>>(entry.text("kind"))
                        .Cases("", "library", Kind::Library)
                        .Case("runtime", Kind::Runtime)
                        .Case("host", Kind::Host)
                        .Case("advice", Kind::Advice)
                        .Default(std::nullopt);
  if (!kind) entry.fail("kind", "must be library, runtime, host or advice");
  KnownLibrary library{.name = entry.requiredText("name"),
                       .kind = kind.value_or(Kind::Library),
                       .symbols = patterns(entry, "symbols"),
                       .demangled = patterns(entry, "demangled"),
                       .link = entry.texts("link"),
                       .files = patterns(entry, "files"),
                       .cmakePackage = entry.text("cmake_package"),
                       .cmakeTarget = entry.text("cmake_target"),
                       .debian = entry.text("debian"),
                       .advice = entry.text("advice"),
                       .loadsFirst = entry.flag("loads_first"),
                       .fromProgram = entry.flag("from_program")};
  entry.objects("drivers", [&](JsonReader& driver) {
    std::string from = driver.requiredText("from");
    library.drivers.emplace_back(std::move(from), driver.requiredText("to"));
  });
  if (library.symbols.empty() && library.demangled.empty()) entry.fail("symbols", "or demangled is required");
  for (llvm::StringRef word : library.link)
    if (word.consume_front("-l") && !word.contains(' ')) library.files.push_back(message("lib{0}.*", word));
  return library;
}

llvm::Error readRules(llvm::StringRef text, llvm::StringRef file, Knowledge& into) {
  return JsonReader::readFile(text, file, kVersion, [&](JsonReader& top) {
    top.objects("libraries", [&](JsonReader& entry) { into.libraries.push_back(readLibrary(entry)); });
    top.objects("toolkits", [&](JsonReader& entry) {
      into.toolkits.push_back({entry.requiredText("name"), entry.texts("variables"), patterns(entry, "roots"),
                               patterns(entry, "files"), patterns(entry, "folders")});
    });
    top.objects("dependencies", [&](JsonReader& entry) {
      into.dependencies.push_back({patterns(entry, "names"), entry.requiredText("origin"), entry.text("stub"),
                                   entry.flag("only_on_device")});
    });
    top.objects("options", [&](JsonReader& entry) {
      for (const std::string& name : entry.texts("names"))
        into.options.push_back({name, entry.texts("instead"), entry.text("advice")});
    });
    top.objects("abis", [&](JsonReader& entry) {
      into.abis.push_back({entry.texts("marks"), entry.requiredText("with"), entry.requiredText("without"),
                           entry.requiredText("advice")});
    });
    llvm::append_range(into.driverLibraries, top.texts("driver_libraries"));
    llvm::append_range(into.buildKeywords, top.texts("build_keywords"));
  });
}

}  // namespace

llvm::Expected<Knowledge> loadKnowledge(llvm::ArrayRef<std::string> folders) {
  Knowledge knowledge;
  for (const std::string& folder : folders) {
    const std::vector<std::string> files = expandGlob(folder, "*.json");
    if (files.empty())
      return failure(
          llvm::sys::fs::is_directory(folder) ? "{0}: it holds no .json file" : "{0}: no such folder",
          folder);
    for (const std::string& name : files) {
      auto text = readText(pathIn(folder, name));
      if (!text) return text.takeError();
      if (auto error = readRules(*text, pathIn(folder, name), knowledge)) return error;
    }
  }
  for (const EmbeddedFile& file : embeddedFiles()) {
    if (!file.name.ends_with(".json")) continue;
    if (auto error = readRules(file.text, file.name, knowledge)) return error;
  }
  return knowledge;
}

}  // namespace linkdoctor
