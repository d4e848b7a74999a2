#!/usr/bin/env bash
# The one step of action.yml. It builds linkdoctor from the action's checkout unless one is on PATH.
set -euo pipefail

if ! command -v linkdoctor >/dev/null; then
  "$GITHUB_ACTION_PATH/dev" build
  PATH=$GITHUB_ACTION_PATH/build:$PATH
fi

words=(analyze "${INPUT:-build}")
[[ -z ${FAIL_ON-} ]] || words+=(--fail-on "$FAIL_ON")
[[ ${STRICT-} != true ]] || words+=(--strict)
[[ -z ${BASELINE-} ]] || words+=(--baseline "$BASELINE")

# The second run comes to the same status, and is the gate.
[[ -z ${SARIF-} ]] || linkdoctor "${words[@]}" --format sarif >"$SARIF" 2>/dev/null || true
exec linkdoctor "${words[@]}" --format github
