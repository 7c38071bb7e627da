# shellcheck shell=bash
# Unpacks packages of another Debian suite or architecture under .deps/, without root. Source it after setup.sh.

# The one that this machine's apt uses.
debian_mirror() {
  apt-get update --print-uris | sed -nE "s|^'(.*)/dists/[a-z]+/InRelease'.*|\1|p" | grep -m 1 . ||
    die "apt is not set up with a Debian mirror"
}

download_and_unpack() (
  set -e
  local suite=$1 architecture=$2 folder=$3 scratch archive
  shift 3
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  mkdir -p "$scratch"/{lists/partial,cache/archives/partial} "$folder" && touch "$scratch/status" &&
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $suite main" >"$scratch/list" || exit
  local options=(-o "Dir::Etc::SourceList=$scratch/list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache" -o "Dir::State::status=$scratch/status"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" -o Debug::NoLocking=1)
  apt-get "${options[@]}" update --error-on=any &&
    apt-get "${options[@]}" install --download-only --yes --no-install-recommends "$@" || exit
  for archive in "$scratch"/cache/archives/*.deb; do dpkg --extract "$archive" "$folder" || exit; done
  for name in lib lib64 bin; do [[ -e $folder/$name ]] || ln -s "usr/$name" "$folder/$name"; done
)

# ensure_debian SUITE ARCHITECTURE FOLDER PACKAGE...: to get the suite's newer packages, delete the folder.
ensure_debian() {
  local folder=$3
  if [[ -f $folder/.stamp && $(<"$folder/.stamp") == "${*:4}" ]]; then return; fi
  mkdir -p "${deps:?}"
  note "unpacking ${*:4} of Debian $1 into $folder"
  quietly "could not get ${*:4} from Debian $1" download_and_unpack "$@"
  echo "${*:4}" >"$folder/.stamp"
}
