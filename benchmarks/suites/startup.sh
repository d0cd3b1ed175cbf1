# shellcheck shell=bash
# The time from the launch until the last rank has started MPI. BENCH_RELEASE names the folder of
# another distribution to compare with, and BENCH_LAUNCHES says how often each program is launched.
program=io.gangway.benchmarks.StartupProgram
release_path=
if [[ -n ${BENCH_RELEASE:-} ]]; then
  [[ -x $BENCH_RELEASE/bin/gangway ]] || die "needs a distribution's folder, with bin/gangway, in BENCH_RELEASE."
  release_path=$("$BENCH_RELEASE/bin/gangway" classpath):$ROOT/benchmarks/target/classes
fi

# Each launch asks for the family, which runs the launcher once more. That must not be timed.
family=$(launcher_family "$LAUNCHER")
# shellcheck disable=SC2317,SC2329 # The function launch calls it.
launcher_family() { echo "$family"; }

# Prints the milliseconds from now to the latest time of day that a job's ranks print.
until_started() {
  local start=${EPOCHREALTIME/[.,]/} times
  times=$("$@" | grep -xE '[0-9]{13}' | sort -n) || return
  echo $((${times##*$'\n'} - start / 1000))
}

# The first run makes the class-data archives. The printed command is what a batch script would hold.
run=(env JAVA_HOME="$JDK" timeout 300 "$ROOT/cli/target/gangway/bin/gangway" run -n 2 --mpirun "$LAUNCHER" -cp "$CLASS_PATH")
"${run[@]}" $program </dev/null >/dev/null
printed=$("${run[@]}" --dry-run $program)

# The programs take turns, so that a change in the machine's speed meets them all.
rounds=$(for ((round = 0; round < ${BENCH_LAUNCHES:-11}; round++)); do
  c=$(until_started run_c startup) || exit
  bare=$(until_started run_java $program bare) || exit
  ours=$(until_started run_java $program) || exit
  archived=$(until_started timeout 300 sh -c "exec $printed" </dev/null) || exit
  whole=$(until_started "${run[@]}" $program </dev/null) || exit
  release=
  [[ -z $release_path ]] || release=$(CLASS_PATH=$release_path until_started run_java $program) || exit
  echo "$c $bare $ours $archived $whole $release"
done)

read -r c bare ours archived whole release < <(medians <<<"$rounds")
fields legend "Milliseconds from the launch to the end of init, on JDK $(jdk_release "$JDK")."
fields cell C '' "$c"
fields cell 'A JVM without MPI' '' "$bare"
fields cell 'This build' '' "$ours"
fields cell 'The command that gangway run prints' '' "$archived"
fields cell 'gangway run' '' "$whole"
if [[ -n $release ]]; then
  fields cell 'The release' '' "$release"
  fields cell 'This build divided by the release' 0.60 "$(awk "BEGIN { printf \"%.2f\", $ours / $release }")"
  fields cell 'The printed command divided by it' 0.60 "$(awk "BEGIN { printf \"%.2f\", $archived / $release }")"
  fields cell 'gangway run divided by it' 0.60 "$(awk "BEGIN { printf \"%.2f\", $whole / $release }")"
fi
