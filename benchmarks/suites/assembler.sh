# shellcheck shell=bash
# The run time of the Assembler example. Launches with the progress engine on and off take turns.
bind_to_cores

# Prints the seconds that the example reports in progress mode $1.
assembler_seconds() {
  run_java "-Dgangway.progress=$1" io.gangway.examples.Assembler | sed -nE 's/.* ([0-9.]+) s$/\1/p'
}

echo
echo "$LAUNCHER: the Assembler example"
echo
echo '| Transport | Engine on, s | Off, s |'
echo '|---|--:|--:|'
for transport in 'shared memory' TCP; do
  [[ $transport != TCP ]] || use_tcp
  for ((round = 0; round < ${BENCH_LAUNCHES:-5}; round++)); do
    echo "$(assembler_seconds auto) $(assembler_seconds off)"
  done | medians | awk -v transport="$transport" '{ print "| " transport " | " $1 " | " $2 " |" }'
done
