# shellcheck shell=bash disable=SC2119,SC2120
# The set-up shared by the launcher and the scripts in ci/, which set $root first.
# Each step leaves a stamp, so that it costs next to nothing when there is nothing to do.

build=${root:?}/build
stamps=$build/stamps
python_packages=(python3 python3-venv)
build_packages=(cmake g++ libfmt-dev libgmock-dev libgtest-dev make ninja-build nlohmann-json3-dev ocl-icd-opencl-dev)
default_driver=pocl-opencl-icd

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

may_install() {
  [[ -z ${CLCOMPAT_NO_INSTALL:-} ]] && grep -qsx 'PRETTY_NAME="Debian GNU/Linux 12 .*' /etc/os-release
}

# Prints those of the given Debian packages that are not installed: all of them, where there is no dpkg.
missing_packages() {
  local installed package
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null) || true
  for package in "$@"; do
    [[ $'\n'$installed == *$'\n'"$package installed"* ]] || echo "$package"
  done
}

fail_for_lack_of() {
  local cause=$1 missing
  shift
  mapfile -t missing < <(missing_packages "$@")
  fail "$cause${missing[*]:+; install these packages, or what your system calls them: ${missing[*]}}"
}

# Installs the missing ones among the given packages on Debian 12, and does nothing elsewhere.
install_packages() {
  if may_install; then
    exclusively apt_install "$@"
  fi
}

apt_install() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  if [[ $(id -u) != 0 ]]; then
    has sudo || fail "run this as root first: apt-get install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  fi
  say "installing Debian packages: ${missing[*]}"
  "${apt[@]}" update || say "could not update the package lists; trying with the old ones"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" ||
    fail "could not install ${missing[*]}; set CLCOMPAT_NO_INSTALL=1 to go on without"
}

# Installs what the build, the default driver, the default wrappers and the named adapters need.
install_run_packages() {
  local stamp=$stamps/packages-$* wrappers
  may_install || return 0
  is_fresh "$stamp" /var/lib/dpkg/status "$root/ci/setup.sh" "$root"/adapters/*/adapter.toml && return
  install_packages "${python_packages[@]}" "${build_packages[@]}" "$default_driver"
  mapfile -t wrappers < <("$(find_python)" "$root/ci/requirements.py" debian "$@")
  install_packages "${wrappers[@]}"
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
  for candidate in python3 /usr/bin/python3 python3.{14,13,12,11}; do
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
      "$found" -m venv --clear "$build/venv" || fail_for_lack_of "cannot make $build/venv" "${python_packages[@]}"
    fi
    found=$build/venv/bin/python
    mapfile -t unmet < <("$found" "$root/ci/requirements.py" python "$@")
    if ((${#unmet[@]})); then
      say "installing Python packages into $build/venv: ${unmet[*]}"
      "$found" -m pip install --quiet --disable-pip-version-check "${unmet[@]}" ||
        fail "could not install ${unmet[*]}; they may also be put on PYTHONPATH"
    fi
  fi
  printf '%s\n' "$found" "${PYTHONPATH:-}" >"$stamp.new"
  mv "$stamp.new" "$stamp"
}

# Configures the build folder, with any options for CMake.
configure() {
  local generator=()
  has cmake || fail_for_lack_of "there is no CMake" "${build_packages[@]}"
  if [[ ! -e $build/CMakeCache.txt ]] && has ninja; then
    generator=(-G Ninja)
  fi
  if ! cmake -S "$root" -B "$build" "${generator[@]}" "$@" >"$build/configure.log" 2>&1; then
    fail_for_lack_of "CMake failed (see $build/configure.log)" "${build_packages[@]}"
  fi
}

build_is_fresh() {
  [[ -e $stamps/built && -x $build/home/clcompat-suites ]] &&
    [[ -z $(find "$root"/{CMakeLists.txt,cmake,harness,spec,suites,adapters/c} -path "$root/harness/cli" -prune \
      -o -name __pycache__ -prune -o -newer "$stamps/built" -print -quit) ]]
}

build_if_stale() {
  build_is_fresh || exclusively build_home
}

build_home() {
  build_is_fresh && return
  say "building in $build"
  # Dated before the build, so that a file saved meanwhile counts as newer.
  touch "$stamps/building"
  configure
  cmake --build "$build" --target clcompat-home --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" ||
    fail "the build failed"
  mv "$stamps/building" "$stamps/built"
}

# Installs packages from conda-forge into a folder, unless they are there already.
conda_install() {
  local prefix=$1
  shift
  [[ -e $prefix/installed && $(<"$prefix/installed") == "$*" ]] && return
  has micromamba || fail "$* comes from conda-forge, which needs micromamba on PATH"
  say "installing from conda-forge into $prefix: $*"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" ||
    fail "could not install $*"
  echo "$*" >"$prefix/installed"
}
