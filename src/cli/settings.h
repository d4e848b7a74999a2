#pragma once

#include "cli/request.h"

namespace linkdoctor {

/// The root of the git checkout that `folder` is in, else `folder` itself.
std::string projectRoot(const std::string& folder);

/// The request, completed by the nearest .linkdoctor.json from `folder` up to its project's root.
llvm::Expected<Request> withSettings(Request request, const std::string& folder);

/// Takes out the findings that the request suppresses, and notes each suppression that matches none.
Report withoutSuppressed(Report report, const Request& request);

/// Takes the links for which `isAccepted` holds out of each finding, and drops findings that have none
/// left. It is asked with null about a finding that has no links. Returns how many were dropped.
size_t dropAccepted(Report& report, llvm::function_ref<bool(const Finding&, const LinkReport*)> isAccepted);

}  // namespace linkdoctor
