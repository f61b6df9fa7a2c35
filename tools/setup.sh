# shellcheck shell=bash disable=SC2034  # Its variables are used by the scripts that source it.
# Shared by the scripts in tools/: installs what is missing and builds what is stale. All of it goes to stderr.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
build=$root/build

build_packages=(g++ cmake ninja-build pkg-config libsimgrid-dev libboost-dev nlohmann-json3-dev libcli11-dev libfmt-dev
  librandom123-dev libfccp-dev libsqlitecpp-dev libsqlite3-dev liblua5.4-dev libhowardhinnant-date-dev zlib1g-dev
  libpugixml-dev libigraph-dev libutf8proc-dev libicu-dev libsodium-dev libbdd-dev esbuild catch2 libz3-dev python3 gnuplot-nox fonts-dejavu-core)
test_packages=(python3-pytest python3-pytest-xdist python3-jsonschema python3-selenium chromium chromium-driver
  chromium-sandbox locales make)

install_packages() {
  if ! command -v apt-get > /dev/null; then
    [[ -x $build/gapsim ]] || echo "gapsim: this system has no apt-get. Install its equivalents of: $*" >&2
    return 0
  fi
  local package missing=() as_root=()
  local installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2> /dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<< "$installed" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "gapsim: installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  local apt=(flock --close "$root/tools" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq) # One at a time.
  if ! { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; } < /dev/null > /dev/null; then
    echo "gapsim: could not install them. Run this as root, then try again:" >&2
    echo "  apt-get update && apt-get install -y --no-install-recommends ${missing[*]}" >&2
    exit 3
  fi
}

# build_targets TARGET...
build_targets() {
  mkdir -p "$build"
  (
    flock 9 # Two of these at once would trip over each other.
    if [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
      echo "gapsim: building in $build, which takes a few minutes the first time" >&2
      cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING > /dev/null || exit 3
    fi
    if ! cmake --build "$build" --parallel "$(nproc)" --target "$@" > "$build/last-build.log" 2>&1; then
      tail -n 60 "$build/last-build.log" >&2
      echo "gapsim: the build failed; the whole log is $build/last-build.log" >&2
      exit 3
    fi
  ) 9> "$build/.lock" < /dev/null
}
