# shellcheck shell=bash
# For tools/release-check: systems with nothing on them, in which a stranger installs gapsim.

# new_root SUITE FOLDER
new_root() {
  install_packages mmdebstrap git
  rm -rf --one-file-system "$2"
  mmdebstrap --quiet --variant=minbase --dpkgopt=force-unsafe-io "$1" "$2"
  echo "127.0.0.1 localhost $HOSTNAME" > "$2/etc/hosts" # Debian's installer writes this, and mmdebstrap does not.
}

# new_busybox_root FOLDER: no library, loader or font, and no program but BusyBox.
new_busybox_root() {
  install_packages busybox-static
  rm -rf --one-file-system "$1"
  mkdir -p "$1"/{bin,proc,dev}
  mkdir -m 1777 "$1/tmp"
  cp /bin/busybox "$1/bin"
  chroot "$1" /bin/busybox --install -s /bin
}

# with_mounts FOLDER COMMAND... What it mounts is seen by nothing else, and goes when it ends.
with_mounts() {
  # shellcheck disable=SC2016
  unshare --mount bash -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; mount -t tmpfs shm "$0/dev/shm"
    exec "$@"' "$@" < /dev/null
}

# inside FOLDER USER COMMANDS
inside() {
  with_mounts "$1" chroot "$1" runuser --login "$2" --command "set -eu -o pipefail; export LANG=C.UTF-8; $3"
}

# in_busybox_root FOLDER SCRIPT, as a user who is not root and has no home.
in_busybox_root() { with_mounts "$1" chroot --userspec 1000:1000 "$1" env -i PATH=/bin sh "$2"; }

# A user who is not root, with a clone of the last commit in ~/gapsim.
add_stranger() {
  git clone --quiet --bare . "$1/gapsim.git"
  inside "$1" root 'apt-get -qq update; apt-get -qq install -y --no-install-recommends git > /dev/null
    useradd --create-home --shell /bin/bash stranger; chown -R stranger /gapsim.git'
  inside "$1" stranger 'git clone --quiet file:///gapsim.git gapsim'
}

allow_sudo() {
  inside "$1" root 'apt-get -qq install -y --no-install-recommends sudo > /dev/null
    echo "stranger ALL=(ALL) NOPASSWD: ALL" > /etc/sudoers.d/stranger'
}

# The main job, every example and a report, with the gapsim in the PATH and from an empty folder.
# shellcheck disable=SC2016,SC2034
use_installed='cd "$(mktemp -d)"
  gapsim init > ring.json 2> /dev/null; gapsim run ring.json --out ring; gapsim report ring
  test -s ring/timeline.svg; test -s ring/report.html
  for example in "$(dirname "$(command -v gapsim)")"/../share/doc/gapsim/scenarios/*; do
    gapsim init "$(basename "$example")" 2> /dev/null | cmp - "$example"
    case $example in
      *.json) gapsim run "$example" --summary-only > /dev/null 2>&1 ;;
      *.lua) gapsim trace "$example" --nodes 4 > /dev/null ;;
    esac
  done'
