#include <llvm/Support/raw_ostream.h>

#include "linkdoctor/cli/program.h"
#include "linkdoctor/report/report.h"

int main(int argc, char** argv, char** variables) {
  const linkdoctor::Environment environment = linkdoctor::environmentFrom(variables);
  llvm::raw_fd_ostream& out = llvm::outs();
  llvm::raw_fd_ostream& errors = llvm::errs();
  for (llvm::raw_fd_ostream* stream : {&out, &errors})
    stream->enable_colors(stream->has_colors() && linkdoctor::valueOf(environment, "NO_COLOR").empty());
  auto status = linkdoctor::runLinkdoctor({argv + 1, argv + argc}, environment, out, errors);
  out.flush();
  const bool succeeded = status && !out.has_error();
  if (!succeeded)
    errors << "linkdoctor: error: "
           << linkdoctor::printable(status ? "cannot write the output: " + out.error().message()
                                           : llvm::toString(status.takeError()))
           << '\n';
  // A stream that still has an error when it is destroyed ends the process with a status of its own.
  out.clear_error();
  errors.clear_error();
  return succeeded ? *status : 2;
}
