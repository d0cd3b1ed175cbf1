# shellcheck shell=bash
# How often `gangway explain` finds a planted cause, and how near its estimates come to what the
# cure saves. BENCH_ONLY chooses among the groups, such as halo-4. BENCH_KEEP names a folder for the
# traces, which then stay.
traces=${BENCH_KEEP:-$(mktemp -d)}

# Usage: record SHAPE RANKS CAUSES...
record() {
  local shape=$1 ranks=$2 causes
  shift 2
  wanted "$shape-$ranks" || return 0
  # The MPICH family spins through its time slices, so a crowded run would show only that.
  [[ $(launcher_family "$LAUNCHER") == openmpi || $shape == *farm ]] || ((ranks <= $(nproc))) || return 0
  for causes; do
    rm -rf "${traces:?}/$shape-$ranks/$causes"
    GANGWAY_TRACE=$traces/$shape-$ranks/$causes GANGWAY_TRACE_SIZE=8m RANKS=$ranks SECONDS_ALLOWED=60 \
      run_java -XX:TieredStopAtLevel=1 io.gangway.benchmarks.planted.Planted "$shape" "$causes" >&2
  done
}

for group in allreduce-2 halo-2 rooted-3 halo-4 allreduce-6 alltoall-8; do
  record "${group%-*}" "${group#*-}" none straggler shifting small bulk pause mismatch \
    shifting+bulk straggler+small shifting+pause
done
for shape in executor-farm wildcard-farm; do
  record "$shape" 2 none
  record "$shape" 4 none straggler
  record "$shape" 7 none
done
echo
echo "$LAUNCHER: the findings in programs with planted causes"
echo
"$JDK/bin/java" -cp "$CLASS_PATH:$ROOT/cli/target/gangway/lib/*" io.gangway.benchmarks.planted.Score "$traces"
[[ -n ${BENCH_KEEP:-} ]] || rm -r "$traces"
