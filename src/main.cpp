#include <llvm/Support/raw_ostream.h>

#include "linkdoctor/cli/program.h"
#include "linkdoctor/report/report.h"

int main(int argc, char** argv, char** variables) {
  const linkdoctor::Environment environment = linkdoctor::environmentFrom(variables);
  llvm::outs().enable_colors(llvm::outs().has_colors() &&
                             linkdoctor::valueOf(environment, "NO_COLOR").empty());
  auto status = linkdoctor::runLinkdoctor({argv + 1, argv + argc}, environment, llvm::outs(), llvm::errs());
  if (status) return *status;
  llvm::errs() << "linkdoctor: error: " << linkdoctor::printable(llvm::toString(status.takeError())) << '\n';
  return 2;
}
