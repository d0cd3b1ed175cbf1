# shellcheck shell=bash
# An ordinary program before and after 45 s of gangway tune --collectives. The launches take turns.
# The target of half the time is for MPICH 5 and MVAPICH, whose default copies in small pieces.
# That is slowest at a power of two, so 2 MB is measured both as 2 MiB and as 2,000,000 B.
fields legend "An allreduce after tuning, on JDK $(jdk_release "$JDK"): time divided by the default's, and the microseconds of both."

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 JAVA_HOME=$JDK "$ROOT/cli/target/gangway/bin/gangway" \
  tune --collectives --quiet --budget 45s -o "$folder/site.properties" -- "$LAUNCHER" -n 2 >&2
fields library "$(sed -n 's/^profile.library = //p' "$folder/site.properties")"

allreduce() {
  SECONDS_ALLOWED=60 run_java io.gangway.benchmarks.AllReduceProgram 262144 250000
}

rows=('8 B' {'2 MiB','2,000,000 B'}{'',' in place',' array',' from allocateDirect'})
count=${#rows[@]}
read -ra figures < <(for ((round = 0; round < ${BENCH_LAUNCHES:-9}; round++)); do
  echo "$(allreduce) $(GANGWAY_PROFILE=$folder/site.properties allreduce)"
done | awk -v n="$count" '{ for (i = 1; i <= n; i++) printf "%.2f %.3g %.3g ", $(i + n) / $i, $(i + n), $i; print "" }' | medians)
for ((row = 0; row < count; row++)); do
  fields cell "${rows[row]}" "$( ((row)) && echo 0.5 || echo 1)" "${figures[3 * row]}" \
    "$(printf '%g and %g' "${figures[3 * row + 1]}" "${figures[3 * row + 2]}")"
done
