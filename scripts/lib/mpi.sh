# shellcheck shell=bash
# Finds MPI launchers and starts jobs under them.

# Fedora keeps its launchers off PATH until a module is loaded.
unlisted_launchers() {
  printf '%s\n' /usr/lib64/{openmpi,mpich}/bin/mpirun
}

# Prints each launcher on this machine once, however many links lead to it.
all_launchers() {
  local folders folder launcher file
  local -A seen
  IFS=: read -ra folders <<<"$PATH"
  while IFS= read -r launcher; do
    [[ -x $launcher ]] || continue
    file=$(readlink -f "$launcher")
    [[ -n ${seen[$file]:-} ]] || echo "$launcher"
    seen[$file]=yes
  done < <(
    for folder in "${folders[@]}"; do
      printf '%s\n' "$folder"/mpirun{.openmpi,.mpich,}
    done
    unlisted_launchers
    printf '%s\n' "$CACHE"/mpi/{openmpi,mpich,mvapich}/bin/mpirun
    # Intel's mpirun is a script that runs the first mpiexec.hydra on PATH, which may be MPICH's.
    echo "$CACHE/mpi/intel/bin/mpiexec"
  )
}

# Prints openmpi or mpich, the ABI of the library that launcher $1 belongs to.
launcher_family() {
  case $("$1" --version 2>&1 </dev/null) in
    *'Open MPI'* | *OpenRTE* | *open-mpi*) echo openmpi ;;
    *) echo mpich ;;
  esac
}

header_folder() {
  "$ROOT/native/src/build/find-header" "$1"
}

# Prints the launchers for whose libraries the build can make a shim.
usable_launchers() {
  local launcher
  while IFS= read -r launcher; do
    [[ -z $(header_folder "$(launcher_family "$launcher")") ]] || echo "$launcher"
  done < <(all_launchers)
}

# Succeeds if family $1 is installed, header and all, other than in Gangway's cache.
has_system_mpi() {
  local launcher header
  header=$(header_folder "$1")
  [[ -n $header && $header != "$CACHE"/* ]] || return 1
  while IFS= read -r launcher; do
    [[ $launcher == "$CACHE"/* || $(launcher_family "$launcher") != "$1" ]] || return 0
  done < <(all_launchers)
  return 1
}

# Fills the array LAUNCHERS from GANGWAY_TEST_MPIRUN, or with all that are usable, and exports the
# variable to match.
select_launchers() {
  local launcher
  if [[ -n ${GANGWAY_TEST_MPIRUN:-} ]]; then
    mapfile -t LAUNCHERS < <(tr : '\n' <<<"$GANGWAY_TEST_MPIRUN" | sed -E 's/^\s+|\s+$//g; /^$/d')
  else
    mapfile -t LAUNCHERS < <(usable_launchers)
  fi
  ((${#LAUNCHERS[@]})) || die "has no launcher to run on. Name one in GANGWAY_TEST_MPIRUN."
  for launcher in "${LAUNCHERS[@]}"; do
    has "$launcher" || die "GANGWAY_TEST_MPIRUN names '$launcher', which is not a program."
  done
  GANGWAY_TEST_MPIRUN=$(join_launchers "${LAUNCHERS[@]}")
  export GANGWAY_TEST_MPIRUN
}

join_launchers() {
  local IFS=:
  echo "$*"
}

# Prints the first launcher of each family among the arguments.
one_per_family() {
  local launcher family
  local -A seen
  for launcher; do
    family=$(launcher_family "$launcher")
    [[ -n ${seen[$family]:-} ]] || echo "$launcher"
    seen[$family]=yes
  done
}

# As select_launchers, but takes one of each family unless GANGWAY_TEST_MPIRUN chooses.
select_one_launcher_per_family() {
  local chosen=${GANGWAY_TEST_MPIRUN:-}
  select_launchers
  [[ -n $chosen ]] || mapfile -t LAUNCHERS < <(one_per_family "${LAUNCHERS[@]}")
  GANGWAY_TEST_MPIRUN=$(join_launchers "${LAUNCHERS[@]}")
}

# Usage: launch LAUNCHER RANKS SECONDS COMMAND...
# Works as root and with more ranks than cores, both of which Open MPI refuses by default.
launch() {
  local launcher=$1 ranks=$2 seconds=$3 options=() status=0
  shift 3
  if [[ $(launcher_family "$launcher") == openmpi ]]; then
    options+=(--oversubscribe)
    ! is_root || options+=(--allow-run-as-root)
  fi
  timeout --foreground --kill-after 10 "$seconds" "$launcher" "${options[@]}" -n "$ranks" "$@" || status=$?
  ((status != 124)) || say "Stopped the job at its limit of $seconds s"
  return "$status"
}
