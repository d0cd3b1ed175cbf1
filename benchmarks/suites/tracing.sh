# shellcheck shell=bash
# What a trace and a profile add to a call and to the heat solver. The modes' launches take turns.
# BENCH_ONLY chooses among `calls`, `short heat` and `long heat`.
traces=$(mktemp -d)
modes=(off profile full)

# The guard makes a message to the rank itself so slow that its noise would hide the difference.
time_calls() {
  GANGWAY_OVERRUN_GUARD=off RANKS=1 run_java io.gangway.benchmarks.TracingSuite
}

time_heat() {
  run_java io.gangway.examples.Heat "$@" | sed -nE 's/.* steps in ([0-9.]+) s/\1/p'
}

# Usage: measure ROW LAUNCHES COLUMNS COMMAND...
measure() {
  local row=$1 launches=$2 columns=$3 round mode
  shift 3
  wanted "$row" || return 0
  for ((round = 0; round < launches; round++)); do
    for mode in "${modes[@]}"; do
      if [[ $mode == off ]]; then
        "$@"
      else
        GANGWAY_TRACE=$traces/files GANGWAY_TRACE_MODE=$mode "$@"
        rm -r "$traces/files"
      fi >>"$traces/$mode"
    done
  done
  printf '\n%s: the cost of tracing, %s\n\n| Tracing | %s | Each launch, last column |\n' "$LAUNCHER" "$row" "$columns"
  echo "|---|${columns//[^|]/}||" | sed -E ':again; s/\|\|/|--:|/; t again'
  for mode in "${modes[@]}"; do
    echo "| $mode | $(medians <"$traces/$mode" | sed 's/ / | /g') | $(awk '{ print $NF }' "$traces/$mode" | paste -s -d ' ') |"
    rm "$traces/$mode"
  done
}

measure calls "${BENCH_LAUNCHES:-5}" 'Clock read, ns | Barrier, ns | Sendrecv, ns | Isend, Irecv or Waitall, ns' time_calls
measure 'short heat' "${BENCH_LAUNCHES:-9}" 'Heat 512 6000, s' time_heat 512 6000
measure 'long heat' "${BENCH_LAUNCHES:-5}" 'Heat 2048 4000, s' time_heat 2048 4000
rm -r "$traces"
