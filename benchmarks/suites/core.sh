# shellcheck shell=bash
# The code that people write first, the floor that bare JNI sets, and what the thread level costs C.
ratio_legend 'Ordinary code'
output=$(run_java io.gangway.benchmarks.CoreSuite)
sed '/^level\t/d' <<<"$output"
level=$(sed -n 's/^level\t//p' <<<"$output")

# A process has one thread level, so here it is launches that take turns.
cases=('ping-pong' 'allreduce' 'per message, 48 in flight')
launches=
for index in "${!cases[@]}"; do
  row="C at Gangway's thread level against SINGLE: ${cases[index]}, 8 B"
  wanted "$row" || continue
  [[ -n $launches ]] || launches=$(
    for ((round = 0; round < ${BENCH_LAUNCHES:-5}; round++)); do
      ours=$(run_c thread_level "$level") && single=$(run_c thread_level) || exit
      echo "$ours $single"
    done
  )
  read -r ratio ours single < <(
    awk -v c=$((index + 1)) '{ printf "%.2f %.0f %.0f\n", $c / $(c + 3), $c, $(c + 3) }' <<<"$launches" | medians
  )
  fields cell "$row" '' "$ratio" "$ours / $single"
done
