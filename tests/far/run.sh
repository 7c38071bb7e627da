#!/usr/bin/env bash
# Runs the quick tier on lavapipe through each way to another machine, and compares it with a local run on the same
# Mesa. Then it plants a crash and a hang. `burst` starts 40 agents at once through sshd, and `slow` times the adreno840
# profile behind a phone's link.
#   tests/far/run.sh [wine] [qemu] [ssh] [burst] [adb] [slow]     all by default; the runs land in build/far
# It needs Debian's bubblewrap, openssh-server, qemu-user-static and the cross compilers, and gets the rest from sid.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../scripts/setup.sh"
# shellcheck source=scripts/debian.sh
source "$root/scripts/debian.sh"

coopcheck=$root/build/bin/coopcheck
agents=$root/build/lib/coopcheck/agents
out=$root/build/far
export MESA_SHADER_CACHE_DISABLE=true

word() { printf '%q' "$1"; }
verdicts() { grep -o '"name":"[^"]*","status":"[^"]*","kind":"[^"]*"' "$out/$1/results.jsonl" | sort; }

# run NAME OPTIONS...: lavapipe has faults, so 1 is a good exit code.
run() {
  "$coopcheck" run --out "$out/$1" "${@:2}" >"$out/$1.log" 2>&1 || (($? == 1)) || die "$1 broke: see $out/$1.log"
}

compare() {
  diff <(verdicts "$1") <(verdicts "$2") || die "$2 differs from $1"
  echo "$2: the same $(verdicts "$2" | wc -l) verdicts as $1"
}

# plant NAME COMPILER OPTIONS...
plant() {
  local name=$1 planted kind
  "$2" -std=c++20 -shared -fPIC -idirafter "$deps/env/include" -o "$out/$name.so" "$root/tests/far/planting_driver.cpp"
  echo "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"./$name.so\", \"api_version\": \"1.4.0\"}}" \
    >"$out/planted.json"
  for planted in crash:crash hang:timeout; do
    kind=${planted#*:}
    PLANT=${planted%:*} run "$name-$kind" "${@:3}" --driver-env "PLANT=${planted%:*}" --timeout 5 \
      --filter 'khr.construct/f32*' --filter 'query.features'
    if verdicts "$name-$kind" | grep -v "khr.construct.*\"$kind\"\|query.*\"pass\"" ||
      ! grep -q "creating the pipeline" "$out/$name-$kind/results.jsonl"; then
      die "$name: the planted $kind is not charged to its cases"
    fi
    if pgrep -ar R,S,D,T coopcheck-agent || pgrep -ar R,S,D,T qemu-aarch64; then die "$name: an agent is left behind"; fi
    echo "$name: the planted $kind is charged to its cases"
  done
}

# The bundled baseline would only make the known crashes quicker.
run_sid_here() {
  ensure_debian sid amd64 "$deps/sid-mesa" mesa-vulkan-drivers mesa-drm-shim libvulkan1
  local libraries=$deps/sid-mesa/usr/lib/x86_64-linux-gnu
  run "$@" --driver-env "VK_DRIVER_FILES=$deps/sid-mesa/usr/share/vulkan/icd.d/lvp_icd.json" \
    --launch "$(word "$libraries/ld-linux-x86-64.so.2") --library-path $(word "$libraries") {agent}"
}

through_wine() {
  local sid=$deps/sid-wine wine=/usr/lib/x86_64-linux-gnu/wine
  ensure_debian sid amd64 "$sid" wine64 mesa-vulkan-drivers libvulkan1 dash coreutils
  (cd "$root" && quietly "the agent does not build" "$deps/env/bin/cmake" --workflow --preset windows-x86_64)
  local box=(bwrap --bind "$sid" / --proc /proc --dev /dev --unshare-net --bind "$out" /far
    --ro-bind "$agents/windows-x86_64" /agent --setenv HOME /root --setenv WINEDEBUG -all
    --setenv WINEDLLOVERRIDES 'mscoree=;mshtml=' --chdir /)
  # Unpacking skips the step of Wine's package that supplies this file.
  cp "$sid/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$sid$wine/x86_64-windows"
  mkdir -p "$sid/root" "$sid/tmp"
  "${box[@]}" "$wine/wine" wineboot >"$out/wineboot.log" 2>&1 || true
  cp "$sid/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$sid/root/.wine/drive_c/windows/system32"
  # The driver is on Wine's Linux side, which does not see the variables that the agent sets.
  local start
  start="$(printf '%q ' "${box[@]}") $wine/wine /agent/coopcheck-agent.exe"
  # So it ignores them, as the loader of an elevated session does.
  echo '{"ICD": {"library_path": "./mine.dll"}}' >"$out/mine.json"
  "$coopcheck" devices --launch "VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.json $start" \
    --driver-env 'VK_DRIVER_FILES=Z:\far\mine.json' >"$out/ignored.log" 2>&1 || true
  grep 'has taken .*winevulkan.dll, and no driver of' "$out/ignored.log" || die "wine: an ignored driver goes unnoticed"
  run_sid_here sid
  run wine --launch "VK_DRIVER_FILES=/usr/share/vulkan/icd.d/lvp_icd.json $start"
  compare sid wine
  plant wine g++ --launch "VK_DRIVER_FILES=/far/planted.json $start"
}

through_qemu() {
  local sid=$deps/sid-arm64
  ensure_debian sid arm64 "$sid" mesa-vulkan-drivers libvulkan1
  (cd "$root" && quietly "the agent does not build" "$deps/env/bin/cmake" --workflow --preset linux-aarch64)
  local options=(--launch "qemu-aarch64-static -L $(word "$sid") $(word "$agents/linux-aarch64/coopcheck-agent")"
    --driver-env LP_NATIVE_VECTOR_WIDTH=256)
  run_sid_here sid-shard --shard 1/20
  run qemu "${options[@]}" --shard 1/20 --timeout 600 \
    --driver-env "VK_DRIVER_FILES=$sid/usr/share/vulkan/icd.d/lvp_icd.json"
  compare sid-shard qemu
  plant qemu aarch64-linux-gnu-g++ "${options[@]}" --driver-env "VK_DRIVER_FILES=$out/planted.json"
}

# over NAME OPTIONS...: the far machine is this one, with the bundled lavapipe and loader.
over() {
  local manifest=("$deps"/env/share/vulkan/icd.d/lvp_icd*.json)
  run "$@" --driver-env "VK_DRIVER_FILES=${manifest[0]}" --driver-env "LD_LIBRARY_PATH=$root/build/lib/coopcheck" \
    --driver-env MESA_SHADER_CACHE_DISABLE=true
  compare bundled "$1"
  plant "$1" g++ "${@:2}" --driver-env "VK_DRIVER_FILES=$out/planted.json" --driver-env "LD_LIBRARY_PATH=$deps/env/lib"
}

# stand_in NAME COMMAND...: puts a program of that name first on the path.
stand_in() {
  mkdir -p /run/bin
  printf '#!/bin/bash\nexec %s "$@"\n' "$(printf '%q ' "${@:2}")" >"/run/bin/$1"
  chmod +x "/run/bin/$1"
  PATH=/run/bin:$PATH
}

start_sshd() {
  mkdir -p /run/sshd /run/home
  for key in host user; do ssh-keygen -q -t ed25519 -N '' -f "/run/$key"; done
  # shellcheck disable=SC2016
  /usr/sbin/sshd -f /dev/null -h /run/host -oListenAddress=127.0.0.1:2222 -oAuthorizedKeysFile=/run/user.pub \
    -oStrictModes=no -oPasswordAuthentication=no -oPidFile=none -oForceCommand='cd /run/home && eval "$SSH_ORIGINAL_COMMAND"'
  echo "[127.0.0.1]:2222 $(</run/host.pub)" >/run/known_hosts
  stand_in ssh "$(command -v ssh)" -F /dev/null -p 2222 -i /run/user -oUserKnownHostsFile=/run/known_hosts
  }

boxed_ssh() {
  start_sshd
  over ssh --ssh 127.0.0.1
}

boxed_burst() {
  local refused
  start_sshd
  refused=$( (for _ in {1..40}; do ssh -n 127.0.0.1 true 2>/dev/null || echo refused & done && wait) | wc -l)
  ((refused > 0)) || die "burst: this sshd takes 40 connections at once, so the run would prove nothing"
  "$coopcheck" run --out "$out/burst" --ssh 127.0.0.1 --jobs 40 --filter khr.load_padded --device reference \
    --driver-env "LD_LIBRARY_PATH=$root/build/lib/coopcheck" >"$out/burst.log" 2>&1 || die "burst broke: see $out/burst.log"
  echo "burst: sshd refuses $refused of 40 connections at once, and none of a run with 40 agents"
}

boxed_adb() {
  local trixie=$deps/trixie-adb/usr
  local libraries=$trixie/lib/x86_64-linux-gnu tools=$trixie/lib/android-sdk/platform-tools
  local start=("$libraries/ld-linux-x86-64.so.2" --library-path "$libraries:$libraries/android")
  export HOME=/run
  "${start[@]}" "$tools/adbd" >"$out/adbd.log" 2>&1 &
  stand_in adb "${start[@]}" "$tools/adb"
  sleep 1
  adb nodaemon server >"$out/adb-server.log" 2>&1 &
  sleep 1
  timeout 60 adb wait-for-device || die "adbd did not come up: see $out/adbd.log"
  over adb --adb
}

# The servers get a network and processes of their own, since this adbd asks for no authentication.
in_box() {
  local box=(bwrap --unshare-net --unshare-pid --die-with-parent --proc /proc --dev /dev --tmpfs /run --tmpfs /tmp
    --dir /data/local/tmp) folder
  for folder in /usr /etc /bin /sbin /lib /lib64 /sys /var; do box+=(--ro-bind "$folder" "$folder"); done
  [[ $1 == boxed_burst || $out/bundled/run.json -nt $coopcheck ]] || run bundled --device bundled
  "${box[@]}" --bind "$root" "$root" "$root/tests/far/run.sh" "$1"
}

through_slow_link() {
  "$deps/env/bin/ninja" -C "$root/build" --quiet slow_link
  rm -f "$out/link"
  TIMEFORMAT='local: %1R s'
  time run near --device reference:adreno840
  TIMEFORMAT='20 MB/s and 10 ms: %1R s'
  time run slow --device reference:adreno840 --launch "$(word "$root/build/bin/slow_link") $(word "$out/link") {agent}"
  compare near slow
  echo "bytes to and from the agents: $(od -An -tu8 -N16 "$out/link")"
}

[[ -x $coopcheck ]] || "$root/run_suite.sh" --help >/dev/null
mkdir -p "$out"
(($# > 0)) || set -- wine qemu ssh burst adb slow
for way; do
  case $way in
    wine) through_wine ;;
    qemu) through_qemu ;;
    ssh | burst) in_box "boxed_$way" ;;
    adb) ensure_debian trixie amd64 "$deps/trixie-adb" adb adbd && in_box boxed_adb ;;
    slow) through_slow_link ;;
    boxed_ssh | boxed_burst | boxed_adb) [[ -d /data/local/tmp && $PPID == 1 ]] || die "$way runs only inside its box" && "$way" ;;
    *) die "the ways are wine, qemu, ssh, burst, adb and slow, not '$way'" ;;
  esac
done
