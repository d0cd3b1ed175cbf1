# shellcheck shell=bash
# The checks on C and shell. Those on Java are the Maven profile "lint".

# Runs a command on the checkout's files that match the find(1) tests before "--".
on_files() {
  local tests=()
  while [[ $1 != -- ]]; do
    tests+=("$1")
    shift
  done
  shift
  (cd "$ROOT" && find . \( -name target -o -name .git \) -prune -o -type f \( "${tests[@]}" \) -exec "$@" {} +)
}

on_c_files() {
  on_files -name '*.[ch]' -- "$@"
}

lint_java() {
  # Error Prone sees only what is compiled, so nothing may be left from an earlier build.
  # With --quiet, Maven would hide the warnings that fail the build.
  maven --activate-profiles lint -DskipTests --fail-at-end clean package
}

lint_clang_format() {
  on_c_files clang-format --dry-run --Werror
}

# Checks the shim once for each ABI whose header is there.
lint_clang_tidy() {
  local abi header jdk status=0
  local -A macros=([openmpi]=OPENMPI [mpich]=MPICH [abi]=STANDARD)
  jdk=$(default_jdk)
  for abi in "${!macros[@]}"; do
    header=$(header_folder "$abi")
    [[ -n $header ]] || continue
    # Without the carets, clang does not count aloud the warnings that it hides in system headers.
    printf '%s\0' "$ROOT"/native/src/main/c/*.c |
      xargs -0 -P "$(nproc)" -I{} clang-tidy --quiet {} -- -std=gnu17 -fno-caret-diagnostics \
        "-DGW_ABI_${macros[$abi]}" -I "$ROOT/native/src/main/include" \
        -isystem "$header" -isystem "$jdk/include" -isystem "$jdk/include/linux" || status=1
  done
  return "$status"
}

lint_shellcheck() {
  on_files -name '*.sh' -o -perm -u+x -exec grep -qE -m1 '^#!.*\b(ba)?sh$' {} ';' -- shellcheck
}
