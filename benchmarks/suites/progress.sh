# shellcheck shell=bash
# Stalls while a rank computes, and the engine's cost, with each rank bound to one core.
bind_to_cores
for transport in 'shared memory' TCP; do
  [[ $transport != TCP ]] || use_tcp
  echo
  echo "$LAUNCHER: progress over $transport"
  echo
  echo '| | 500 kB Isend, ms | 81,536 B Send, ms | 2,000 queued, ms | 500 kB Bsend, ms | 64 MiB asleep / blocking | Compute slowdown | Idle CPU |'
  echo '|---|--:|--:|--:|--:|--:|--:|--:|'
  echo '| Target | 5 | 5 | 20 | 5 | 1.25 | 5% | 0.5% |'
  run_java io.gangway.benchmarks.ProgressSuite
  run_c stalls C
  [[ $(launcher_family "$LAUNCHER") == openmpi ]] || MPIR_CVAR_ASYNC_PROGRESS=1 run_c stalls 'C, async progress'
done
