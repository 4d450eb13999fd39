# shellcheck shell=bash
# Sourced by the other scripts: installs packages and builds. All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages JOB...: installs what packages.txt lists for these jobs and the system lacks.
install_packages() {
  local wanted=() missing=() job names package
  while read -r job names; do
    if [[ -n $job && " $* " == *" $job "* ]]; then read -r -a names <<<"$names" && wanted+=("${names[@]}"); fi
  done <"$root/scripts/packages.txt"

  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's forms of: ${wanted[*]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | sort | head -n 1) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  local as_root=()
  if [[ $(id -u) != 0 ]]; then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 2
    fi
    as_root=(sudo)
  fi
  echo "Installing: ${missing[*]}" >&2
  # One unreachable source fails the update, and the packages may still be there.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# As for CMake itself, CMAKE_BUILD_PARALLEL_LEVEL sets the number of jobs.
cores() { echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"; }

# configure FOLDER [CMAKE OPTION...]. A new folder gets a unity build, which takes a third of the time.
configure() {
  local folder=$1 fresh=()
  shift
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    fresh=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=24)
    if command -v ninja >/dev/null; then fresh+=(-G Ninja); fi
  fi
  cmake -S "$root" -B "$folder" --log-level=WARNING "${fresh[@]}" "$@" >/dev/null
}

# build FOLDER [TARGET]
build() { cmake --build "$1" --parallel "$(cores)" --target "${2:-all}" >&2; }

# build_program FOLDER [CMAKE OPTION...]: all that it takes to get FOLDER/sensebench.
build_program() {
  install_packages build
  configure "$@"
  build "$1" sensebench
}
