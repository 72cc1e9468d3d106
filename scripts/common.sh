# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
jobs=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN) # only nproc follows the CPU affinity

# packages_of JOB...: one in each line.
packages_of() {
  awk -v jobs=" $* " 'index(jobs, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' scripts/packages.txt
}

# install_packages JOB...: installs those packages of the jobs in packages.txt that are missing.
install_packages() {
  local wanted=() missing=() as_root=() package
  while read -r package; do wanted+=("$package"); done < <(packages_of "$@")

  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. Going on, assuming that it has its own versions of: ${wanted[*]}" >&2
    return
  fi

  # A package also counts when another provides it, as gnuplot-qt provides gnuplot-nox.
  local present
  present=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
    awk '$1 == "installed" { gsub(",", ""); for (i = 2; i <= NF; i++) print $i }')
  for package in "${wanted[@]}"; do
    grep -qxF -- "${package%\?}" <<<"$present" && continue
    # Unlike a name, a pattern may match nothing.
    [[ $package != *\? ]] || package="?exact-name(${package%\?})"
    missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "About to install: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]@Q}" >&2
      exit 3
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq || echo "Some package lists could not be refreshed; going on." >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >&2
}

# configure PRESET [CMAKE-OPTION...]
configure() {
  # A build tree that was copied or moved with the checkout still points at the old place.
  local cache="build/$1/CMakeCache.txt"
  if [[ -f $cache ]] && ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$PWD" "$cache"; then rm -r "build/$1"; fi
  cmake --preset "$1" --log-level=WARNING "${@:2}" >/dev/null
}

# build PRESET [TARGET]
build() {
  configure "$1"
  cmake --build --preset "$1" --parallel "$jobs" --target "${2:-all}" >&2
}
