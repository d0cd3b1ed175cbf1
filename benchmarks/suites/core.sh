# shellcheck shell=bash
# The code that people write first, the floor that bare JNI sets, and what the thread level costs C.
ratio_legend 'Ordinary code'
output=$(run_java io.gangway.benchmarks.CoreSuite)
sed '/^level\t/d' <<<"$output"
level=$(sed -n 's/^level\t//p' <<<"$output")

# Prints the rounds of two jobs that take turns, side by side: at Gangway's level, and at SINGLE.
both_levels() (
  folder=$(mktemp -d)
  trap 'rm -r "$folder"' EXIT
  mkfifo "$folder"/{ours,single}{0,1}
  # Two Open MPI launchers that start together can collide in one temporary folder.
  TMPDIR=$folder SECONDS_ALLOWED=30 run_c thread_level "$folder" "$level" >"$folder/ours" &
  SECONDS_ALLOWED=30 run_c thread_level "$folder" >"$folder/single" && wait $! && paste "$folder"/{ours,single}
)

cases=('ping-pong' 'allreduce' 'per message, 48 in flight')
rounds=
for index in "${!cases[@]}"; do
  row="C at Gangway's thread level against SINGLE: ${cases[index]}, 8 B"
  wanted "$row" || continue
  # Each launch places its shared memory anew, which changes the times.
  [[ -n $rounds ]] || rounds=$(for ((n = 0; n < ${BENCH_LAUNCHES:-3}; n++)); do both_levels || exit; done)
  read -r ratio ours single < <(
    awk -v c=$((index + 1)) '{ printf "%.2f %.0f %.0f\n", $c / $(c + 3), $c, $(c + 3) }' <<<"$rounds" | medians
  )
  fields cell "$row" '' "$ratio" "$ours / $single"
done
