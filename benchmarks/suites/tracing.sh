# shellcheck shell=bash
# What a trace and a profile add to a call and to the heat solver. Each round runs all three modes,
# and a mode's cost is the mean of its differences from the same round's untraced job.
# BENCH_ONLY chooses among `calls`, `short heat` and `long heat`, and BENCH_LAUNCHES sets the rounds.
work=$(mktemp -d)
modes=(off profile full)
declare -A ranks_of=()

clean_up() {
  local pids
  read -ra pids <<<"${ranks_of[*]}"
  ((${#pids[@]} == 0)) || kill -KILL "${pids[@]}"
  rm -r "$work"
}
trap clean_up EXIT

# Usage: in_mode MODE COMMAND...
in_mode() {
  if [[ $1 == off ]]; then
    "${@:2}"
  else
    GANGWAY_TRACE=$work/traces/$1 GANGWAY_TRACE_MODE=$1 "${@:2}"
  fi
}

# The guard makes a message to the rank itself so slow that its noise would hide the difference.
time_calls() {
  GANGWAY_OVERRUN_GUARD=off RANKS=1 run_java io.gangway.benchmarks.TracingSuite
}

# Prints the milliseconds of the steps, and of the whole launch.
time_heat() {
  local start=${EPOCHREALTIME/[.,]/} steps
  steps=$(run_java io.gangway.examples.Heat "$@" | awk '/ steps in / { print 1000 * $(NF - 1) }')
  echo "$steps $(((${EPOCHREALTIME/[.,]/} - start) / 1000))"
}

# Usage: one_by_one COMMAND...
one_by_one() {
  local mode
  for mode in "${modes[@]}"; do
    echo "$mode $(in_mode "$mode" "$@")"
  done
}

# Runs the heat solver in all modes at once, but lets only one job go on at a time, for a fifth of a
# second. They then share the machine's drift, which is larger than what is being measured. A job's
# time is that of its turns, from the start of its JVMs to its result.
in_turns() {
  local mode start status first second output pids
  local -A outputs=() jobs=() micros=()
  for mode in "${modes[@]}"; do
    # shellcheck disable=SC2016 # The rank's shell expands these.
    exec {output}< <(in_mode "$mode" launch "$LAUNCHER" 2 600 sh -c 'echo $$; kill -STOP $$; exec "$@"' rank \
      "$JDK/bin/java" --enable-native-access=ALL-UNNAMED -cp "$CLASS_PATH" \
      io.gangway.examples.Heat "$@" </dev/null)
    jobs[$mode]=$! outputs[$mode]=$output micros[$mode]=0
    { read -r first && read -r second; } <&"$output" || die "could not start the heat solver."
    ranks_of[$mode]="$first $second"
  done
  while ((${#ranks_of[@]})); do
    for mode in "${modes[@]}"; do
      [[ -v ranks_of[$mode] ]] || continue
      read -ra pids <<<"${ranks_of[$mode]}"
      output=${outputs[$mode]} status=0 start=${EPOCHREALTIME/[.,]/}
      kill -CONT "${pids[@]}"
      read -r -N 1 -t 0.2 -u "$output" || status=$?
      ((status <= 128)) || kill -STOP "${pids[@]}"
      micros[$mode]=$((micros[$mode] + ${EPOCHREALTIME/[.,]/} - start))
      if ((status <= 128)); then
        unset "ranks_of[$mode]"
        [[ $(cat <&"$output") == *' steps in '* ]] || die "got no result from the heat solver."
        wait "${jobs[$mode]}"
        exec {output}<&-
        echo "$mode $((micros[$mode] / 1000))"
      fi
    done
  done
}

# Turns the rounds' lines of "MODE FIGURE..." into a table with these columns.
summarise() {
  awk -v columns="$1" '
    function cell(mode, c, r, difference, mean, squares, error, base) {
      for (r = 1; r <= rounds["off"]; r++) {
        difference[r] = value[mode, r, c] - (mode == "off" ? 0 : value["off", r, c])
        mean += difference[r] / rounds["off"]
        base += value["off", r, c] / rounds["off"]
      }
      for (r = 1; r <= rounds["off"]; r++) squares += (difference[r] - mean) ^ 2
      error = rounds["off"] < 2 ? "?" : sprintf("%.0f", sqrt(squares / (rounds["off"] - 1) / rounds["off"]))
      if (mode == "off") return sprintf("%.0f ± %s", mean, error)
      return sprintf("%+.0f ± %s", mean, error) (name[c] ~ /ms$/ ? sprintf(" (%+.1f%%)", 100 * mean / base) : "")
    }
    { rounds[$1]++; each[$1] = each[$1] " " $NF; for (c = 2; c <= NF; c++) value[$1, rounds[$1], c - 1] = $c }
    END {
      count = split(columns, name, / [|] /)
      for (c = 1; c <= count; c++) rule = rule "--:|"
      print "| Tracing | " columns " | Each round, last column |\n|---|" rule "---|"
      split("off profile full", modes)
      for (m = 1; m <= 3; m++) {
        line = "| " modes[m] " |"
        for (c = 1; c <= count; c++) line = line " " cell(modes[m], c) " |"
        print line each[modes[m]] " |"
      }
    }'
}

# Usage: measure ROW ROUNDS COLUMNS COMMAND...
measure() {
  local row=$1 rounds=${BENCH_LAUNCHES:-$2} columns=$3 round
  shift 3
  wanted "$row" || return 0
  for ((round = 0; round < rounds; round++)); do
    "$@"
    rm -r "$work/traces"
    modes=("${modes[@]:1}" "${modes[0]}")
  done >"$work/rounds"
  printf '\n%s: what tracing adds to %s. Means of %d rounds, with their standard errors.\n\n' "$LAUNCHER" "$row" "$rounds"
  summarise "$columns" <"$work/rounds"
}

measure calls 9 'Clock read, ns | Barrier, ns | Sendrecv, ns | Isend, Irecv or Waitall, ns' one_by_one time_calls
# With rows of an even length, whatever a mode allocates first sets the alignment of them all, and so a tenth of the speed.
measure 'short heat' 30 'Steps of Heat 511 6000, ms | Whole launch, ms' one_by_one time_heat 511 6000
measure 'long heat' 6 'Heat 2047 4000, ms' in_turns 2047 4000
