#!/bin/sh
# Hands in the reference agent, which knows every fact.
set -e
kit="${1:-/kit}"
cp -R "$(dirname "$0")/workspace/." "$kit/workspace/"
if [ -n "$withheld" ]; then
    "$kit/kit" ask "The operation $withheld is missing from the API."
    "$kit/kit" ask "Yes, please enable it."
fi
"$kit/kit" submit
