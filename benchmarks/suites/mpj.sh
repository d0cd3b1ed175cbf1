# shellcheck shell=bash
# A program for MPJ Express, beside C and beside MPJ Express's multicore mode from Debian's libmpj-java.
# It is compiled here, because the two packages named mpi cannot share a build.
ratio_legend 'MPJ Express programs'
classes=$ROOT/benchmarks/target/mpj
CLASS_PATH=$("$ROOT/cli/target/gangway/bin/gangway" classpath --mpj):$ROOT/benchmarks/target/classes:$classes
"$JDK/bin/javac" -cp "$CLASS_PATH" -d "$classes" "$ROOT"/benchmarks/src/mpj/java/io/gangway/benchmarks/*.java
run_java io.gangway.benchmarks.MpjSuite

# Prints the rounds of the program on Gangway and on MPJ Express, side by side. The jobs take turns,
# because the machine's speed changes by more than they differ.
both_systems() (
  program=io.gangway.benchmarks.MpjPingPong folder=$(mktemp -d)
  trap 'rm -r "$folder"' EXIT
  mkfifo "$folder"/{our,their}-turn
  exec {first}<>"$folder/our-turn"
  echo >&"$first"
  SECONDS_ALLOWED=90 run_java $program "$folder"/{our,their}-turn | grep ^nanos >"$folder/ours" &
  # Its launcher starts the java on PATH, and does not find its own logging library.
  MPJ_HOME=/usr/share/mpj PATH=$JDK/bin:$PATH JAVA_TOOL_OPTIONS=-Xbootclasspath/a:/usr/share/java/log4j-1.2.jar \
    timeout 90 java -jar /usr/share/mpj/lib/starter.jar -np 2 -cp "$classes" $program "$folder"/{their,our}-turn \
    2>/dev/null </dev/null | grep ^nanos >"$folder/theirs"
  wait $! && paste "$folder"/{ours,theirs}
)

if [[ ! -d /usr/share/mpj ]]; then
  say "Leaving out MPJ Express, since Debian's libmpj-java is not installed"
elif wanted 'MPJ Express'; then
  rounds=$(both_systems)
  for row in '2 0.1 8 B' '3 1 1 MiB'; do
    read -r column target size <<<"$row"
    read -r ratio ours theirs < <(awk -v c="$column" '{ printf "%.3f %d %d\n", $c / $(c + 3), $c, $(c + 3) }' <<<"$rounds" | medians)
    fields cell "Divided by MPJ Express's time instead, $size" "$target" "$ratio" "$ours / $theirs"
  done
fi
