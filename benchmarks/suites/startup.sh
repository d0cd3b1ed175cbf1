# shellcheck shell=bash
# What Gangway adds to the start of a job, and what the default thread level costs.
program=io.gangway.benchmarks.LevelProgram
echo
echo "$LAUNCHER: start-up and thread level"
echo
for _ in 1 2 3 4 5; do
  echo "$(seconds launch "$LAUNCHER" 2 60 true) $(seconds run_java $program bare)" \
    "$(seconds run_c level) $(seconds run_java $program init)"
done | medians | awk '{
  print "| Launcher alone | Bare JVM | C with MPI_Init | Gangway | Added | Target |\n|--:|--:|--:|--:|--:|--:|"
  printf "| %.2f s | %.2f s | %.2f s | %.2f s | %.2f s | 0.35 s |\n\n", $1, $2, $3, $4, $4 - ($2 + $3 - $1) }'
for _ in 1 2 3; do
  echo "$(run_c level single) $(run_c level serialized) $(run_java $program latency)"
done | awk '{ print $0, $2 / $1, $3 / $1 }' | medians | awk '{
  print "| 8 B latency: C at SINGLE | C at SERIALIZED | Gangway | SERIALIZED / SINGLE | Gangway / SINGLE |"
  printf "|--:|--:|--:|--:|--:|\n| %.0f ns | %.0f ns | %.0f ns | %.2f | %.2f |\n", $1, $2, $3, $4, $5 }'
