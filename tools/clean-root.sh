# shellcheck shell=bash
# For tools/release-check: Debian systems with nothing on them, in which a stranger installs gapsim.

# new_root SUITE FOLDER
new_root() {
  install_packages mmdebstrap git
  rm -rf --one-file-system "$2"
  mmdebstrap --quiet --variant=minbase --dpkgopt=force-unsafe-io "$1" "$2"
  echo "127.0.0.1 localhost $HOSTNAME" > "$2/etc/hosts" # Debian's installer writes this, and mmdebstrap does not.
}

# inside FOLDER USER COMMANDS. What it mounts is seen by nothing else, and goes when it ends.
inside() {
  # shellcheck disable=SC2016
  unshare --mount bash -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"; mount -t tmpfs shm "$0/dev/shm"
    exec chroot "$0" runuser --login "$1" --command "set -eu -o pipefail; export LANG=C.UTF-8; $2"' "$@" < /dev/null
}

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
