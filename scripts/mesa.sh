#!/usr/bin/env bash
# Runs coopcheck on the compiler of RADV, NVK or ANV with no GPU, behind a stand-in for the kernel driver.
#   scripts/mesa.sh [--mesa FOLDER] CHIP [run|fuzz|check|reduce|replay|list|devices] [options of that command]
# CHIP is one of those below. Mesa is Debian sid's, or else the one that was built or installed in FOLDER, for RADV and
# NVK with -Dtools=drm-shim.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/setup.sh"
# shellcheck source=scripts/debian.sh
source "$root/scripts/debian.sh"

# As one word of a command for sh.
quoted() { printf "'%s'" "${1//\'/\'\\\'\'}"; }

found_in() {
  find "$1" -name "$2" -print -quit | grep . || die "there is no $2 in $1"
}

# Debian has no drm-shim for Intel.
xe_shim() {
  local headers=$deps/sid-drm/usr/include library=$root/build/lib/libxe_shim.so
  if [[ ! $library -nt $root/scripts/xe_shim.c ]]; then
    ensure_debian sid amd64 "$deps/sid-drm" libdrm-dev linux-libc-dev
    quietly "could not compile scripts/xe_shim.c" "${CC:-cc}" -std=c11 -O1 -Wall -shared -fPIC -idirafter "$headers" \
      -idirafter "$headers/drm" -o "$library.$$" "$root/scripts/xe_shim.c"
    mv "$library.$$" "$library"
  fi
  echo "$library"
}

mesa=
if [[ ${1:-} == --mesa ]]; then
  [[ -d ${2:-} ]] || die "--mesa needs the folder of a Mesa build"
  mesa=$(cd "$2" && pwd)
  shift 2
fi

chip=${1:-}
radv=(radv_cooperative_matrix2_nv=true "ACO_DEBUG=validateir,validatera")
case $chip in
  rdna3) driver=radeon shim=amdgpu variables=(AMDGPU_GPU_ID=navi31 "${radv[@]}") ;;
  rdna4) driver=radeon shim=amdgpu variables=(AMDGPU_GPU_ID=gfx1201 "${radv[@]}") ;;
  turing) driver=nouveau shim=nouveau variables=(NOUVEAU_CHIPSET=162) ;;
  ampere) driver=nouveau shim=nouveau variables=(NOUVEAU_CHIPSET=172) ;;
  ada) driver=nouveau shim=nouveau variables=(NOUVEAU_CHIPSET=192) ;;
  blackwell) driver=nouveau shim=nouveau variables=(NOUVEAU_CHIPSET=1b2) ;;
  alchemist | battlemage | panther_lake) driver=intel variables=("XE_SHIM_CHIP=$chip") ;;
  *) die "the chip is rdna3, rdna4, turing, ampere, ada, blackwell, alchemist, battlemage or panther_lake, not '$chip'" ;;
esac
shift
command=run
if [[ $# -gt 0 && $1 != -* ]]; then
  command=$1
  shift
fi

coopcheck=$root/build/bin/coopcheck
[[ -x $coopcheck ]] || "$root/run_suite.sh" --help >/dev/null

libraries=
if [[ -z $mesa ]]; then
  mesa=$deps/sid-mesa
  libraries=$mesa/usr/lib/x86_64-linux-gnu
  ensure_debian sid amd64 "$mesa" mesa-vulkan-drivers mesa-drm-shim libvulkan1
fi
# A build folder also has a manifest for the place where it would be installed.
manifest=$(found_in "$mesa" "${driver}_devenv_icd*.json" 2>/dev/null) || manifest=$(found_in "$mesa" "${driver}_icd*.json")
if [[ $driver == intel ]]; then preload=$(xe_shim); else preload=$(found_in "$mesa" "lib${shim}_noop_drm_shim.so"); fi

# A list of libraries to preload cannot hold a path with a space, and a search path can.
if [[ -z $libraries ]]; then
  launch="LD_LIBRARY_PATH=$(quoted "${preload%/*}")\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH} LD_PRELOAD=${preload##*/} {agent}"
else
  # Sid's libraries need sid's C library, and so its dynamic linker.
  launch="$(quoted "$libraries/ld-linux-x86-64.so.2") --library-path $(quoted "$libraries:${preload%/*}")"
  launch+=" --preload ${preload##*/} {agent}"
fi

options=(--launch "${variables[*]} VK_DRIVER_FILES=$(quoted "$manifest") $launch")
if [[ $command =~ ^(run|fuzz|check|reduce|replay)$ ]]; then
  options+=(--compile-only)
  # ACO's validation can take a hundred times as long as compiling does, and ANV half a minute for a long program.
  if [[ $driver != nouveau && $* != *--timeout* ]]; then options+=(--timeout 600); fi
fi
# RADV and ANV crash on some valid shaders, so their known faults alone would reach the usual limit.
if [[ $command == run && $* != *--max-losses* ]]; then options+=(--max-losses 400); fi
exec "$coopcheck" "$command" "${options[@]}" "$@"
