# shellcheck shell=bash
# Short tasks a second with one worker, and an idle worker's share of a core, beside mpi4py's
# MPICommExecutor. The system builds mpi4py for its own Open MPI, so elsewhere Gangway's figures stand alone.
fields legend "Tasks on JDK $(jdk_release "$JDK"): thousands of inputs a second, with mpi4py's in brackets, and the time divided by mpi4py's."

has_mpi4py() {
  [[ $(launcher_family "$LAUNCHER") == openmpi && $(command -v "$LAUNCHER") == /usr/bin/* ]] &&
    /usr/bin/python3 -c 'import mpi4py' 2>/dev/null
}

{
  if has_mpi4py; then
    launch "$LAUNCHER" 2 120 /usr/bin/python3 -m mpi4py "$ROOT/benchmarks/src/main/python/tasks.py" "${BENCH_ONLY:-}" </dev/null
  fi
  RANKS=2 SECONDS_ALLOWED=120 run_java io.gangway.benchmarks.TasksSuite
} | awk -F '\t' -v OFS='\t' '
  function thousands(rate) { return rate == "" ? "" : sprintf("%.1f", rate / 1000) }
  $1 == "mpi4py" { theirs[$2] = $3; next }
  $1 != "gangway" { print; next }
  $2 == "Idle worker" { print "cell", $2 ", percent of a core", 2, $3, theirs[$2]; next }
  { print "cell", $2, "", thousands($3), thousands(theirs[$2]) }
  theirs[$2] != "" { print "cell", $2 ", divided by mpi4py", 1, sprintf("%.2f", theirs[$2] / $3) }'
