#!/usr/bin/env bash
# check_exports.sh <module>: fails unless the extension module exports only its entry point.
set -euo pipefail
nm --dynamic --defined-only --demangle "$1" | cut -d ' ' -f 3- | diff - <(echo PyInit__native)
