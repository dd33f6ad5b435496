# shellcheck shell=bash disable=SC2034 # the lists are for the scripts that source this file
# Installs missing Debian or Ubuntu packages. Source this file; it runs nothing by itself.

# What a build with every library feature needs, and a CPU device to run it on.
BUILD_PACKAGES=(
  gcc gfortran libc6-dev meson ninja-build pkg-config python3
  ocl-icd-opencl-dev pocl-opencl-icd libclblast-dev libopenblas-dev
  libpetsc-real-dev libopenmpi-dev
)
TEST_PACKAGES=(check oclgrind gmsh locales openmpi-bin)
TIDY_PACKAGES=(git clang-tidy libomp-dev python3-dev)
BENCHMARK_PACKAGES=(g++ libviennacl-dev openmpi-bin python3-dev python3-venv)

# Succeeds if the package, or one that provides its name, is installed.
package_is_installed() {
  dpkg-query --show --showformat='${db:Status-Status} ,${Package},${Provides},\n' |
    awk -v name="$1" '
      $1 == "installed" { gsub(/ *\([^)]*\)| /, ""); if (index($0, "," name ",")) found = 1 }
      END { exit !found }'
}

# require_packages PACKAGE...
# Installs those that are missing, and names them. Without apt it lists them all and succeeds, so
# that the build goes on to use whatever the user has installed. Prints only to standard error.
require_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed for you." >&2
    echo "You need your system's equivalents of these packages:" >&2
    printf '  %s\n' "$@" >&2
    return 0
  fi

  local package missing=()
  for package in "$@"; do
    package_is_installed "$package" || missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then return 0; fi

  local as_root=()
  if (($(id -u) != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing and there is no sudo. Run this as root, then try again:" >&2
      echo "  apt-get update && apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi

  echo "Installing missing packages: ${missing[*]}" >&2
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
    apt-get -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0)
  # One unreachable third-party source fails the update, but need not stop the installation.
  "${apt[@]}" update >&2 || echo "apt-get update failed; using the package lists at hand." >&2
  if ! "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null >&2; then
    echo "Could not install: ${missing[*]}" >&2
    return 1
  fi
}
