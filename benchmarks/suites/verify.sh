# shellcheck shell=bash
# What verifying costs when it is on, and when it is off. BENCH_BEFORE is the class path of a build
# to compare the second with, such as a release. The launches take turns.
fields legend "Seconds of the heat solver, and nanoseconds of a call of one rank, on JDK $(jdk_release "$JDK")."

heat() {
  run_java "$@" io.gangway.examples.Heat 512 6000 | sed -nE 's/.* steps in ([0-9.]+) s/\1/p'
}

if wanted Heat; then
  rounds=$(for ((round = 0; round < ${BENCH_LAUNCHES:-5}; round++)); do
    echo "$(heat) $(heat -Dgangway.verify=on)"
  done)
  read -r off on < <(medians <<<"$rounds")
  fields cell 'Heat, off' '' "$off"
  fields cell 'Heat, on' '' "$on"
  fields cell 'Heat, on divided by off' 1.5 "$(awk "BEGIN { printf \"%.2f\", $on / $off }")"
fi

# Prints the times of a barrier, an exchange and a call with requests.
calls() {
  GANGWAY_OVERRUN_GUARD=off RANKS=1 run_java io.gangway.benchmarks.TracingSuite | cut -d ' ' -f 2-
}

if wanted Off; then
  rounds=$(for ((round = 0; round < ${BENCH_LAUNCHES:-5}; round++)); do
    echo "$(calls) $([[ -z ${BENCH_BEFORE:-} ]] || CLASS_PATH=$BENCH_BEFORE:$CLASS_PATH calls)"
  done)
  read -ra times < <(medians <<<"$rounds")
  names=(barrier sendReceive 'sendAsync, receiveAsync or awaitAll')
  for call in 0 1 2; do
    fields cell "Off: ${names[call]}" '' "${times[call]}" "${times[call + 3]:+before: ${times[call + 3]}}"
  done
fi
