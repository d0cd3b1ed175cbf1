# shellcheck shell=bash
# What a trace adds to a call and to the heat solver. Launches with and without one take turns.
traces=$(mktemp -d)

# Prints the times of one launch of each program.
trace_times() {
  local calls heat
  # The guard makes a message to the rank itself so slow that its noise would hide the difference.
  calls=$(GANGWAY_OVERRUN_GUARD=off RANKS=1 run_java io.gangway.benchmarks.TracingSuite)
  heat=$(run_java io.gangway.examples.Heat 512 6000 | sed -nE 's/.* steps in ([0-9.]+) s/\1/p')
  echo "$calls $heat"
}

for ((round = 0; round < ${BENCH_LAUNCHES:-9}; round++)); do
  trace_times >>"$traces/off"
  GANGWAY_TRACE=$traces/files trace_times >>"$traces/on"
  rm -r "$traces/files"
done
echo
echo "$LAUNCHER: the cost of tracing"
echo
echo '| Tracing | Clock read, ns | Barrier, ns | Sendrecv, ns | Isend, Irecv or Waitall, ns | Heat, s |'
echo '|---|--:|--:|--:|--:|--:|'
for mode in off on; do
  echo "| $mode | $(medians <"$traces/$mode" | sed 's/ / | /g') |"
done
echo
for mode in off on; do
  echo "Heat, each launch, tracing $mode: $(awk '{ print $NF }' "$traces/$mode" | paste -s -d ' ')"
done
rm -r "$traces"
