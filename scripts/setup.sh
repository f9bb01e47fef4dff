# shellcheck shell=bash
# Installing and building, for the launcher, tests/run and .ci/run, which set $root.
# Nothing here reads standard input or writes standard output: those belong to tsbench.
: "${root:?}"

say() { echo "tsbench: $*" >&2; }

on_terminal() { [ -t 0 ] || [ -t 2 ]; }

# missing_packages GROUP...
missing_packages() {
  local group package probe
  while read -r group package probe; do
    [[ " $* " == *" $group "* ]] || continue
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" != installed ] || continue
    $probe >/dev/null 2>&1 </dev/null || echo "$package"
  done <"$root/scripts/packages.txt"
}

user_agrees() {
  local answer
  on_terminal || return 0
  printf 'Install them with apt-get? [Y/n] ' >/dev/tty
  read -r answer </dev/tty && [[ ${answer:-y} == [Yy]* ]]
}

install_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if [ "$(id -u)" != 0 ]; then
    if on_terminal; then apt=(sudo "${apt[@]}"); else apt=(sudo -n "${apt[@]}"); fi
  fi
  # One unreachable source fails the update, though the others may have all that is needed.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-remove --no-install-recommends "$@"
} </dev/null >&2

# ensure_packages GROUP...: installs what is missing. Where it cannot, it says so and succeeds,
# as only some commands need some of the packages.
ensure_packages() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  [ ${#missing[@]} != 0 ] || return 0
  say "these packages are missing (Debian's names): ${missing[*]}"
  if command -v apt-get >/dev/null && user_agrees && install_packages "${missing[@]}"; then
    return 0
  fi
  say "going on without them"
}

# lock_build FOLDER: waits for its turn, and keeps it until this shell or subshell ends.
lock_build() {
  if ! { mkdir -p "$1" && exec 9>"$1/lock"; }; then
    say "cannot write to $1"
    return 2
  fi
  flock -n 9 || { say "waiting for another build" && flock 9; }
}

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
  local folder=$1 target=$2
  shift 2
  # CMake refuses a cache that was made before the checkout moved.
  if ! grep -sqxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt"; then
    rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
    set -- -G Ninja "$@"
  fi
  cmake -S "$root" -B "$folder" "$@" >/dev/null &&
    cmake --build "$folder" --target "$target" --parallel "$(nproc)"
} </dev/null >&2

# run_tests FOLDER [CTEST_OPTION...]: names what was skipped and why. In CI a skip is a failure.
run_tests() (
  set -o pipefail
  cd "$1" || return
  local status=0 summary
  summary=$(mktemp)
  trap 'rm -f "$summary"' EXIT
  ctest --output-on-failure --no-tests=error --timeout 600 --parallel "$(nproc)" "${@:2}" |
    tee "$summary" || status=$?
  if grep -q '(Skipped)$' "$summary"; then
    grep -a '^SKIPPED ' Testing/Temporary/LastTest.log >&2
    [ -z "${CI-}" ] || { say "no test may be skipped in CI" && status=1; }
  fi
  return "$status"
)
