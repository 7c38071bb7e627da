#!/usr/bin/env bash
# Sets up the dependencies, builds coopcheck and runs it.
#   ./run_suite.sh [options of `coopcheck run`]
#   ./run_suite.sh --self-test [options of ctest]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/scripts/setup.sh"

tools=$deps/env/bin
build=$root/build

configure() {
  # CMake's cache remembers where packages were found, so a reinstalled environment needs a new one.
  if [[ $build/build.ninja -nt $deps/env/.stamp ]]; then return; fi
  note "configuring $build"
  quietly "CMake failed" "$tools/cmake" -S "$root" --preset bundled --fresh
}

build_target() {
  "$tools/ninja" -C "$build" "$1" >&2 || die "the build failed"
}

[[ -f $build/build.ninja ]] || require_compiler
ensure_environment "$root/environment.yml" "$deps/env"
ensure_volk
configure
if [[ -n ${COOPCHECK_WERROR:-} ]] && ! grep -qx "COOPCHECK_WERROR:BOOL=$COOPCHECK_WERROR" "$build/CMakeCache.txt"; then
  quietly "CMake failed" "$tools/cmake" "-DCOOPCHECK_WERROR=$COOPCHECK_WERROR" "$build"
fi

if [[ ${1:-} == --self-test ]]; then
  shift
  build_target all
  exec "$tools/ctest" --test-dir "$build" -L self --no-tests=error --output-on-failure -j "$(nproc)" "$@"
fi

build_target coopcheck
export COOPCHECK_DEVICE=${COOPCHECK_DEVICE:-auto}
exec "$build/bin/coopcheck" run "$@"
