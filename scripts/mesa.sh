#!/usr/bin/env bash
# Runs coopcheck on RADV's or NVK's compiler with no GPU, behind Mesa's drm-shim.
#   scripts/mesa.sh [--mesa FOLDER] CHIP [run|fuzz|list|devices|replay] [options of that command]
# CHIP is rdna3, rdna4, turing, ampere, ada or blackwell. Mesa is Debian sid's, or else the one that was built or
# installed in FOLDER with -Dtools=drm-shim.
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
  *) die "the chip is rdna3, rdna4, turing, ampere, ada or blackwell, not '$chip'" ;;
esac
shift
command=run
if [[ $# -gt 0 && $1 != -* ]]; then
  command=$1
  shift
fi

coopcheck=$root/build/bin/coopcheck
[[ -x $coopcheck ]] || "$root/run_suite.sh" --help >/dev/null

if [[ -n $mesa ]]; then
  # A build folder also has a manifest for the place where it would be installed.
  manifest=$(found_in "$mesa" "${driver}_devenv_icd*.json" 2>/dev/null) || manifest=$(found_in "$mesa" "${driver}_icd*.json")
  preload=$(found_in "$mesa" "lib${shim}_noop_drm_shim.so")
  launch="LD_LIBRARY_PATH=$(quoted "${preload%/*}")\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH} LD_PRELOAD=${preload##*/} {agent}"
else
  mesa=$deps/sid-mesa
  ensure_debian sid amd64 "$mesa" mesa-vulkan-drivers mesa-drm-shim libvulkan1
  manifest=$(found_in "$mesa" "${driver}_icd*.json")
  # Sid's libraries need sid's C library, and so its dynamic linker.
  libraries=$mesa/usr/lib/x86_64-linux-gnu
  launch="$(quoted "$libraries/ld-linux-x86-64.so.2") --library-path $(quoted "$libraries")"
  launch+=" --preload lib${shim}_noop_drm_shim.so {agent}"
fi

options=(--launch "${variables[*]} VK_DRIVER_FILES=$(quoted "$manifest") $launch")
if [[ $command == run || $command == fuzz || $command == replay ]]; then
  options+=(--compile-only)
  # ACO's validation can take a hundred times as long as compiling does.
  if [[ $driver == radeon && $* != *--timeout* ]]; then options+=(--timeout 600); fi
fi
# RADV crashes on a shader that it cannot parse, so its known faults alone would reach the usual limit.
if [[ $command == run && $* != *--max-losses* ]]; then options+=(--max-losses 400); fi
exec "$coopcheck" "$command" "${options[@]}" "$@"
