#!/usr/bin/env bash
# Makes the README's picture of the capability matrix, with chromium.
#   scripts/matrix_picture.sh RUN_DIR...
# QUERY filters the page, as in QUERY='show=different'; SIZE is the window's WIDTH,HEIGHT; PICTURE is the file to write.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Failures belong in the picture, so only a refusal stops it.
"$root/build/bin/coopcheck" report "$@" --out "$scratch/report" >/dev/null || [[ -f $scratch/report/index.html ]]
flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --hide-scrollbars "--user-data-dir=$scratch/browser")
if ((EUID == 0)); then flags+=(--no-sandbox); fi
chromium "${flags[@]}" "--window-size=${SIZE:-1200,800}" "--screenshot=${PICTURE:-$root/docs/matrix.png}" \
  "file://$scratch/report/index.html?${QUERY:-}" 2>&1 | tail -n 1
