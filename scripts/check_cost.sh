#!/usr/bin/env bash
# What `coopcheck check` costs, in runs of the dispatch on the interpreter. It takes the arguments of `check`:
#   scripts/check_cost.sh gemm.comp --groups 8,8 --buffer 0=f16:random:16384 ...
set -euo pipefail
coopcheck=$(dirname "$0")/../build/bin/coopcheck
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

# The least CPU time of three runs, in milliseconds.
cost() {
  local TIMEFORMAT='%3U %3S'
  for _ in 1 2 3; do { time "$coopcheck" "$@" --device reference:h200 &>/dev/null || true; } 2>&1; done |
    awk '{ printf "%d\n", 1000 * ($1 + $2) }' | sort -n | sed -n 1p
}

"$coopcheck" check "$@" --device reference:h200 --out "$out"
# A driver that does nothing leaves a bundle, and shows what a replay costs beside its dispatch.
idle=vkCmdDispatch:do_nothing
COOPCHECK_MISBEHAVE=$idle "$coopcheck" check "$@" --device reference:h200 --out "$out" >/dev/null || true
bundle=("$out"/failures/*/*)
run=$(($(cost replay "${bundle[0]}") - $(COOPCHECK_MISBEHAVE=$idle cost replay "${bundle[0]}")))
check=$(cost check "$@" --out "$out")
awk -v run="$run" -v check="$check" 'BEGIN { printf "a run: %d ms; a check: %d ms, or %.1f runs\n", run, check, check / run }'
