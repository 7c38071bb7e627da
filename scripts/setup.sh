# shellcheck shell=bash
# Installs coopcheck's dependencies under .deps/, without root. Sourced by run_suite.sh and .ci/run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
deps=$root/.deps
volk_tag=vulkan-sdk-1.4.341.0

die() {
  printf 'coopcheck: %s\n' "$*" >&2
  exit 2
}

note() { printf 'coopcheck: %s\n' "$*" >&2; }

# Runs a step with its output in a log, and shows the end of the log only if the step fails.
quietly() {
  local failure=$1 log=$deps/setup.log
  shift
  if ! "$@" >"$log" 2>&1; then
    tail -n 30 "$log" >&2
    die "$failure; the whole log is $log"
  fi
}

require_compiler() {
  local compiler
  read -ra compiler <<<"${CXX:-c++}"
  printf '#include <bit>\n#include <span>\nstatic_assert(std::bit_cast<int>(0.0F) == 0);\n' |
    "${compiler[@]}" -std=c++20 -fsyntax-only -x c++ - 2>/dev/null ||
    die "'${compiler[*]}' is missing or is not a C++20 compiler: install g++ 12 or later, or name one in CXX"
}

conda_tool() {
  command -v micromamba || command -v mamba || command -v conda ||
    die "no conda package manager found: install micromamba (https://mamba.readthedocs.io), mamba or conda"
}

# A conda prefix holds its own absolute path, so it is stale when either its specification or its place changes.
environment_stamp() { printf '%s\n' "$(cd "$deps" && pwd -P)" && cat "$1"; }

ensure_environment() {
  local spec=$1 prefix=$2 tool
  if [[ -f $prefix/.stamp && $(<"$prefix/.stamp") == "$(environment_stamp "$spec")" ]]; then return; fi
  tool=$(conda_tool) || exit
  mkdir -p "$deps"
  note "installing ${spec#"$root"/} into $prefix"
  rm -rf "$prefix"
  quietly "could not install $spec" "$tool" env create --yes --prefix "$prefix" --file "$spec"
  environment_stamp "$spec" >"$prefix/.stamp"
}

volk_installed() {
  local folder
  for folder in ${VULKAN_SDK:+"$VULKAN_SDK/include/volk"} /usr/local/include /usr/include; do
    if [[ -f $folder/volk.c && -f $folder/volk.h ]]; then
      cp "$folder/volk.c" "$folder/volk.h" "$1"
      return
    fi
  done
  return 1
}

volk_from_debian() (
  local options=(-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache")
  mkdir -p lists/partial cache &&
    apt-get "${options[@]}" update &&
    apt-get "${options[@]}" download libvulkan-volk-dev &&
    dpkg -x libvulkan-volk-dev_*.deb package &&
    cp package/usr/include/volk.[ch] "$1"
)

volk_from_upstream() {
  git clone --depth 1 --branch "$volk_tag" https://github.com/zeux/volk.git upstream && cp upstream/volk.[ch] "$1"
}

fetch_volk() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" && mkdir found &&
    { volk_installed found || volk_from_debian found || volk_from_upstream found; } &&
    rm -rf "$deps/volk" && mv found "$deps/volk"
)

# conda-forge's "volk" is GNU Radio's library, so the Vulkan meta-loader comes from elsewhere.
ensure_volk() {
  if [[ -f $deps/volk/volk.c && -f $deps/volk/volk.h ]]; then return; fi
  note "getting volk"
  quietly "could not get volk: install libvulkan-volk-dev or the Vulkan SDK, or git to fetch it" fetch_volk
}
