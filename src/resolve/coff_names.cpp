#include "resolve/coff_names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "linkdoctor/host/paths.h"

namespace linkdoctor {

NameId findDecorated(const Model& model, llvm::StringRef name, bool onlyLoaded) {
  const bool hasUnderscores = model.line.target.hasUnderscores();
  const std::string bare = name.drop_front(hasUnderscores && name.starts_with("_") ? 1 : 0).str();
  std::vector<std::string> starts;
  if (hasUnderscores) starts = {name.str() + "@", "@" + bare + "@"};
  if (isMicrosoft(model.plan.linker.kind)) starts.insert(starts.end(), {bare + "@@", "?" + bare + "@@Y"});
  if (starts.empty()) return 0;
  for (const Participant& file : model.result.files)
    if (file.loaded || !onlyLoaded)
      for (const Symbol& symbol : file.object->symbols)
        if (symbol.isDefinition() && llvm::any_of(starts, [&](const std::string& start) {
              return model.text(symbol.name).starts_with(start);
            }))
          return symbol.name;
  return 0;
}

bool isWindowsLinkersOwn(const Model& model, llvm::StringRef name) {
  if (!name.starts_with("__")) return false;
  const llvm::StringRef patterns = isMicrosoft(model.plan.linker.kind)
                                       ? "ImageBase guard_*_count guard_*_table guard_flags "
                                         "safe_se_handler_* enclave_config volatile_metadata buildid"
                                       : "ImageBase image_base__ dll__ subsystem__ m??or_*_version__ "
                                         "size_of_* loader_flags__ *_alignment__ dll_characteristics__";
  return llvm::any_of(llvm::split(patterns, ' '),
                      [&](llvm::StringRef pattern) { return matchesGlob(pattern, name.ltrim('_')); });
}

}  // namespace linkdoctor
