#include "linkdoctor/report/report.h"

#include <array>

#include <llvm/Support/ConvertUTF.h>

#include "linkdoctor/host/message.h"

namespace linkdoctor {

llvm::StringRef verdictName(Verdict verdict) {
  return std::array{"links", "fails", "pending", "unknown"}.at(static_cast<size_t>(verdict));
}

std::string printable(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    const auto* start = text.bytes_begin();
    const auto* next = start;
    llvm::UTF32 code = 0;
    const bool isValid = llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) ==
                         llvm::conversionOK;
    const bool isControl = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const size_t length = isValid ? next - start : 1;
    if (isValid && !isControl)
      result += text.take_front(length);
    else
      for (size_t i = 0; i < length; ++i) result += message("\\x{0:x-2}", unsigned{start[i]});
    text = text.drop_front(length);
  }
  return result;
}

}  // namespace linkdoctor
