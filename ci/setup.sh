# shellcheck shell=bash disable=SC2119,SC2120
# The set-up shared by the launcher and the scripts in ci/, which set $root first.
# Each step leaves a stamp, so that it costs next to nothing when there is nothing to do.

build=$(realpath -m -- "${CLCOMPAT_BUILD:-${root:?}/build}")
stamps=$build/stamps
log=$build/setup.log
python_packages=(python3 python3-venv)
build_packages=(cmake g++ libfmt-dev libgmock-dev libgtest-dev make ninja-build nlohmann-json3-dev ocl-icd-opencl-dev)
default_driver=pocl-opencl-icd
built_from=(CMakeLists.txt cmake harness spec suites adapters/c)

say() {
  echo "clcompat: $*" >&2
}

fail() {
  say "$@"
  exit 2
}

has() {
  command -v "$1" >/dev/null
}

# Runs a command while no other launch is setting up.
exclusively() {
  mkdir -p "$stamps" 2>/dev/null || true
  [[ -w $stamps ]] || fail "cannot write to $build"
  {
    flock 9
    "$@" 9>&-
  } 9>"$build/lock" </dev/null >&2
}

# Runs a command with its output in the log.
logged() {
  printf '\n$ %s\n' "$*" >>"$log"
  "$@" >>"$log" 2>&1
}

fail_with_log() {
  tail -n 20 "$log" >&2
  fail "$1 (see $log)"
}

# shellcheck source=ci/packages.sh
source "$root/ci/packages.sh"
use_conda_prefix

# Installs what the build and the default driver need, and the wrappers that ci/requirements.py takes these words for.
install_run_packages() {
  local stamp=$stamps/packages-${CLCOMPAT_INSTALL:-}-$* needed
  is_fresh "$stamp" /var/lib/dpkg/status "$root"/ci/{setup,packages}.sh "$root"/adapters/*/{adapter,checkout}.toml && return
  choose_installer
  [[ $installer != none ]] || return 0
  install_packages "${python_packages[@]}" "${build_packages[@]}" "$default_driver"
  find_python >/dev/null || return 0
  mapfile -t needed < <("$(find_python)" "$root/ci/requirements.py" debian "$@")
  install_packages "${needed[@]}"
  mapfile -t needed < <("$(find_python)" "$root/ci/requirements.py" programs "$@")
  install_programs "${needed[@]}"
  touch "$stamp"
}

# Whether the stamp is there, and none of the other files is newer.
is_fresh() {
  local stamp=$1 file
  shift
  [[ -e $stamp ]] || return 1
  for file in "$@"; do
    [[ ! $file -nt $stamp ]] || return 1
  done
}

find_python() {
  local candidate
  for candidate in ${preferred_python:-} python3 /usr/bin/python3 python3.{14,13,12,11}; do
    "$candidate" -c 'import sys; sys.exit(1) if sys.version_info < (3, 11) else print(sys.executable)' 2>/dev/null &&
      return
  done
  return 1
}

# Sets $python to an interpreter that has clcompat's dependencies, and those of the named extra.
set_up_python() {
  local stamp=$stamps/python-$* seen_with
  if is_fresh "$stamp" "$root/pyproject.toml"; then
    { read -r python && read -r seen_with; } <"$stamp"
    [[ -x $python && $seen_with == "${PYTHONPATH:-}" ]] && return
  fi
  install_packages "${python_packages[@]}"
  exclusively choose_python "$stamp" "$@"
  read -r python <"$stamp"
}

choose_python() {
  local stamp=$1 found unmet
  shift
  found=$(find_python) || fail_for_lack_of "there is no Python 3.11 or later" "${python_packages[@]}"
  if [[ -n $("$found" "$root/ci/requirements.py" python "$@") ]]; then
    if ! "$build/venv/bin/python" -c 'import pip' 2>/dev/null; then
      logged "$found" -m venv --clear "$build/venv" || fail_for_lack_of "cannot make $build/venv" "${python_packages[@]}"
    fi
    found=$build/venv/bin/python
    mapfile -t unmet < <("$found" "$root/ci/requirements.py" python "$@")
    if ((${#unmet[@]})); then
      say "installing Python packages into $build/venv: ${unmet[*]}"
      logged "$found" -m pip install --disable-pip-version-check "${unmet[@]}" ||
        fail_with_log "could not install ${unmet[*]}; they may also be put on PYTHONPATH"
    fi
  fi
  printf '%s\n' "$found" "${PYTHONPATH:-}" >"$stamp.new"
  mv "$stamp.new" "$stamp"
}

# Configures the build folder, with any options for CMake.
configure() {
  local options=()
  has cmake || fail_for_lack_of "there is no CMake" "${build_packages[@]}"
  if ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$build/CMakeCache.txt"; then
    options=(--fresh)
    ! has ninja || options+=(-G Ninja)
  fi
  logged cmake -S "$root" -B "$build" "${options[@]}" "$@" ||
    fail_for_lack_of "CMake failed (see $log)" "${build_packages[@]}"
}

# Runs find on all that the build reads.
find_sources() {
  (cd "$root" && find "${built_from[@]}" -path harness/cli -prune -o -name __pycache__ -prune -o "$@")
}

sources_digest() {
  { echo "$root" && find_sources -type f -exec sha256sum {} + | LC_ALL=C sort; } | sha256sum | cut -c -16
}

build_is_fresh() {
  [[ -e $stamps/built && -x $build/home/clcompat-suites && -e $build/home/kernels ]] &&
    [[ -z $(find_sources -newer "$stamps/built" -print -quit) ]]
}

# Whether only the sources' dates have changed, as when a CI job restores a build beside a new clone.
build_is_of_these_sources() {
  [[ -x $build/home/clcompat-suites ]] && is_fresh "$stamps/built-from" "$build"/home/*clcompat-* &&
    [[ $(<"$stamps/built-from") == "$1" ]]
}

build_if_stale() {
  build_is_fresh || exclusively build_home
}

build_home() {
  local digest
  build_is_fresh && return
  # Dated before the build, so that a file saved meanwhile counts as newer.
  touch "$stamps/building"
  digest=$(sources_digest)
  if ! build_is_of_these_sources "$digest"; then
    say "building in $build, which takes some minutes the first time (log: $log)"
    rm -f "$stamps/built-from"
    configure
    logged cmake --build "$build" --target clcompat-home --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" ||
      fail_with_log "the build failed"
    echo "$digest" >"$stamps/built-from"
  fi
  mv "$stamps/building" "$stamps/built"
}
