#include "linkdoctor/binary/signature.h"

#include <cstdlib>
#include <memory>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

#include "linkdoctor/binary/names.h"

namespace linkdoctor {
namespace {

std::string adopt(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, &std::free);
  return text != nullptr ? text : "";
}

/// Splits at the last `::` outside any brackets.
std::pair<llvm::StringRef, llvm::StringRef> splitScope(llvm::StringRef name) {
  int depth = 0;
  for (size_t at = name.size(); at-- > 1;) {
    if (name[at] == '>' || name[at] == ')') ++depth;
    if (name[at] == '<' || name[at] == '(') --depth;
    if (depth == 0 && name.substr(at - 1).starts_with("::"))
      return {name.take_front(at - 1), name.substr(at + 1)};
  }
  return {"", name};
}

std::string bare(llvm::StringRef name) {
  return name.starts_with("operator") ? name.split("[abi:").first.str()
                                      : name.substr(0, name.find_first_of("<[")).str();
}

}  // namespace

std::string demangled(llvm::StringRef name) {
  const llvm::StringRef plain = name.starts_with("?") ? name : withoutVersion(name);
  return llvm::demangle(plain) + name.substr(plain.size()).str();
}

std::string withoutTemplateArguments(llvm::StringRef text) {
  std::string result;
  int depth = 0;
  for (const char c : text) {
    if (c == '<') ++depth;
    if (depth == 0) result += c;
    if (c == '>' && depth > 0) --depth;
  }
  return result;
}

std::string Signature::keyword() const {
  if (!isMangled || !llvm::StringRef(base).starts_with("operator") || scope.empty())
    return llvm::StringRef(base).ltrim('~').str();
  return bare(splitScope(scope).second);
}

Signature signatureOf(llvm::StringRef name) {
  const std::string plain = withoutVersion(name).str();
  llvm::ItaniumPartialDemangler parts;
  if (!llvm::StringRef(plain).starts_with("_Z") || parts.partialDemangle(plain.c_str()))
    return {.full = plain, .base = plain};
  Signature signature{.full = adopt(parts.finishDemangle(nullptr, nullptr)), .isMangled = true};
  llvm::StringRef subject = signature.full;
  if (parts.isFunction()) {
    signature.scope = adopt(parts.getFunctionDeclContextName(nullptr, nullptr));
    signature.base = bare(adopt(parts.getFunctionBaseName(nullptr, nullptr)));
    signature.parameters = adopt(parts.getFunctionParameters(nullptr, nullptr));
    if (parts.hasFunctionQualifiers()) signature.parameters += subject.rsplit(')').second;
    const std::string whole = adopt(parts.getFunctionName(nullptr, nullptr));
    signature.isTemplate =
        llvm::StringRef(signature.scope).contains('<') ||
        (llvm::StringRef(whole).ends_with(">") && !llvm::StringRef(signature.base).starts_with("operator"));
    return signature;
  }
  if (parts.isSpecialName()) {
    const auto [kind, rest] = subject.contains(" for ") ? subject.split(" for ") : subject.split(" to ");
    signature.special = kind;
    subject = rest;
  }
  const auto [scope, base] = splitScope(subject);
  signature.scope = scope;
  signature.base = bare(base);
  signature.isTemplate = subject.contains('<');
  return signature;
}

}  // namespace linkdoctor
