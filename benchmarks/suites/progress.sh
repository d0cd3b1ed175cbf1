# shellcheck shell=bash
# Stalls while a rank computes, and the engine's cost, with each rank bound to one core.
fields legend 'Progress: how long one rank waits while the other computes for 500 ms, and what the engine costs.'
bind_to_cores

# Each case's name for the programs, its target and its label.
cases=(
  'isend 5 500 kB sendAsync, ms'
  'send 5 81,536 B send, ms'
  'queued 20 2,000 queued sends, ms'
  'buffered 5 500 kB buffered send, ms'
  'asleep 1.25 64 MiB asleep against blocking'
  'slowdown 5 compute slowdown, %'
  'idle 0.5 idle CPU, %'
)

# Usage: measure WHO COMMAND...
# The command takes the names of the chosen cases, and prints each name with its figure.
measure() {
  local entry name target label figure chosen=()
  local -A rows targets
  for entry in "${cases[@]}"; do
    read -r name target label <<<"$entry"
    rows[$name]="$1, $transport: $label"
    [[ $1 != Gangway ]] || targets[$name]=$target
    ! wanted "${rows[$name]}" || chosen+=("$name")
  done
  ((${#chosen[@]})) || return 0
  "${@:2}" "${chosen[@]}" | while IFS= read -r entry; do
    read -r name figure <<<"$entry"
    if [[ -n $name && -n ${rows[$name]:-} ]]; then
      fields cell "${rows[$name]}" "${targets[$name]:-}" "$figure"
    else
      echo "$entry"
    fi
  done
}

for transport in 'shared memory' TCP UCX; do
  [[ $transport != TCP ]] || use_tcp
  if [[ $transport == UCX ]]; then
    has_ucx_layer || break
    use_ucx
  fi
  measure Gangway run_java io.gangway.benchmarks.ProgressSuite
  measure C run_c stalls
  [[ $(launcher_family "$LAUNCHER") == openmpi ]] || MPIR_CVAR_ASYNC_PROGRESS=1 measure 'C with async progress' run_c stalls
done
