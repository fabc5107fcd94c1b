#!/usr/bin/env bash
# same_checksums.sh <program>...: the tutorial's programs must give the first one's checksum.
set -euo pipefail
for program; do
  printed=$("$program" 4)
  echo "$program: $printed"
  [[ $printed == *"checksum "* && $printed != *"checksum 00000000" ]]
  [[ ${printed#*checksum } == "${expected:=${printed#*checksum }}" ]]
done
