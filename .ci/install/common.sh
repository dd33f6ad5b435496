# shellcheck shell=bash
# What the checks of an installation share. A job runs in an empty folder, with PREFIX set.
set -Eeuo pipefail
trap 'echo "FAILED at line $LINENO of ${BASH_SOURCE[0]##*/}: $BASH_COMMAND" >&2' ERR

source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib/build.sh"

unset LD_LIBRARY_PATH
if [[ -n ${PREFIX-} ]]; then
  export PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
fi
export CFLAGS='-Wall -Wextra -Werror' CXXFLAGS='-Wall -Wextra -Werror' FFLAGS='-Wall -Wextra -Werror'

set -a
# shellcheck source=scripts/lib/open_mpi.env
source "$ROOT/scripts/lib/open_mpi.env"
set +a

on_two_ranks() {
  timeout 120 mpiexec -n 2 "$@"
}

# copy_sources FOLDER: the files of this tree as they are now, but for those that Git ignores.
copy_sources() {
  mkdir -p "$1"
  git -C "$ROOT" -c safe.directory="$ROOT" ls-files -z --cached --others --exclude-standard |
    tar -C "$ROOT" --null --files-from - --ignore-failed-read --warning=no-failed-read -c |
    tar -C "$1" -x
}

# prints TEXT COMMAND...: the command succeeds, and its output is the text.
prints() {
  local output
  output=$("${@:2}") && [[ $output == "$1" ]] && return 0
  printf '"%s" should succeed and print\n%s\nbut printed\n%s\n' "${*:2}" "$1" "$output" >&2
  return 1
}

# refuses TEXT COMMAND...: the command fails, and says the text, on however many lines.
refuses() {
  local output
  ! output=$("${@:2}" 2>&1) && [[ $(tr -s '\n ' ' ' <<<"$output") == *"$1"* ]] && return 0
  printf '"%s" should fail and say\n%s\nbut printed\n%s\n' "${*:2}" "$1" "$output" >&2
  return 1
}

# is_linked shared|static PROGRAM
is_linked() {
  local dynamic form=static
  dynamic=$(readelf --dynamic "$2")
  if grep -q 'NEEDED.*libmirrored' <<<"$dynamic"; then form=shared; fi
  [[ $form == "$1" ]] && return 0
  echo "$2 is linked to the $form libraries, not the $1 ones" >&2
  return 1
}

# check_dot shared|static PROGRAM DEVICE: for the programs dot.* of examples/consumers.
check_dot() {
  is_linked "$1" "$2"
  prints "x.x = 30 on $3" "$2" "$3"
}

# check_ranks shared|static PROGRAM: for with_mpi.c and with_petsc.c.
check_ranks() {
  is_linked "$1" "$2"
  prints '3 owned, 1 ghost' on_two_ranks "$2"
}

# flags_of ARRAY PKG_CONFIG_ARGUMENT...
# pkg-config escapes spaces with backslashes, which `read` undoes only without -r.
flags_of() {
  local flags_text
  flags_text=$(pkg-config "${@:2}")
  # shellcheck disable=SC2162
  read -a "$1" <<<"$flags_text"
}
