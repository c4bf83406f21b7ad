#!/bin/sh
CDPATH= cd -- "$(dirname -- "$0")" || exit
# Usage: sh run.sh [RUNS-AT-ONCE]
xargs -n 1 -P "${1:-1}" sh -c 'if [ -e "$0/finished" ] || sh "$0/run.sh"; then echo "$0: done"; else echo "$0: failed; see its console.log"; exit 1; fi' < runs.txt || exit 1
