# shellcheck shell=bash
# Configuring, building and testing with Meson. Source this file; it runs nothing by itself.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# The name of the build that the tests run in.
# shellcheck disable=SC2034 # it is for the scripts that source this file
TEST_BUILD=${MIRRORED_TEST_BUILD:-test}

# build_directory NAME
# Prints where a script builds: build-NAME in the source tree, or under $MIRRORED_BUILD_ROOT.
build_directory() {
  printf '%s/build-%s\n' "${MIRRORED_BUILD_ROOT:-$ROOT}" "$1"
}

# Fails with a message in an unpacked tarball, even one that lies inside some other repository.
require_checkout() {
  if [[ -e $ROOT/.git ]]; then return 0; fi
  git -C "$ROOT" -c safe.directory="$ROOT" ls-files --error-unmatch meson.build &>/dev/null && return 0
  echo "${0##*/} needs a Git checkout, to list the project's files, and $ROOT is not one." >&2
  return 1
}

# quietly COMMAND...
# Shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return 0
  printf '%s\n' "$output" >&2
  return 1
}

# configure DIRECTORY MESON_OPTION...
configure() {
  local directory=$1 again=()
  shift
  echo "Building in $directory" >&2
  if [[ -f $directory/build.ninja ]]; then again=(--reconfigure); fi
  quietly meson setup ${again[@]+"${again[@]}"} "$@" "$directory" "$ROOT"
}

# compile DIRECTORY [TARGET...]
compile() {
  if [[ -t 2 ]]; then
    meson compile -C "$@" >&2
  else
    quietly meson compile -C "$@"
  fi
}

# build DIRECTORY MESON_OPTION...
build() {
  configure "$@" && compile "$1"
}

# compile_tests DIRECTORY MESON_TEST_OPTION...
# Builds only what the chosen tests depend on. The wrapper stands in for running them.
compile_tests() {
  quietly meson test -C "$@" --wrapper true
}

# run_tests DIRECTORY MESON_TEST_OPTION...
# Prints "N passed, N failed" last, and succeeds only if tests ran and all of them passed.
run_tests() {
  local directory=$1 status=0
  shift
  rm -f "$directory/meson-logs/testlog.json"
  meson test -C "$directory" --no-rebuild --print-errorlogs "$@" </dev/null || status=1
  python3 "$ROOT/scripts/lib/count_tests.py" "$directory/meson-logs/testlog.json" || status=1
  return "$status"
}

# Prints the comment at the top of the running script.
print_usage() {
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"
}
