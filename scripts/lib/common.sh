# shellcheck shell=bash
# What every script needs: the checkout, the cache, messages and Maven. Source this file first.

ROOT=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../.." && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/gangway

# Tools that an earlier run installed without root. The system's own come first.
PATH=$PATH:$CACHE/tools/bin

say() {
  printf '==> %s\n' "$*" >&2
}

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

is_root() {
  [[ $(id -u) == 0 ]]
}

maven() {
  has mvn || die "found no mvn on PATH. Install Maven 3.8 or newer."
  (cd "$ROOT" && mvn --batch-mode --no-transfer-progress "$@")
}

# Builds the distribution and the named modules, without their tests.
build() {
  local IFS=, modules=(cli "$@")
  say "Building ${modules[*]}"
  maven --quiet -Dmaven.test.skip package --projects "${modules[*]}" --also-make >&2
}

# Prints the class path of a job that uses the named modules.
job_classpath() {
  local classpath module
  classpath=$("$ROOT/cli/target/gangway/bin/gangway" classpath) || return
  for module; do
    classpath+=:$ROOT/$module/target/classes
  done
  echo "$classpath"
}
