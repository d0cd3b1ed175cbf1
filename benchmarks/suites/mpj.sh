# shellcheck shell=bash
# A program for MPJ Express, beside C and beside MPJ Express's multicore mode from Debian's libmpj-java.
# It is compiled here, because the two packages named mpi cannot share a build.
ratio_legend 'MPJ Express programs'
classes=$ROOT/benchmarks/target/mpj
CLASS_PATH=$("$ROOT/cli/target/gangway/bin/gangway" classpath --mpj):$ROOT/benchmarks/target/classes:$classes
"$JDK/bin/javac" -cp "$CLASS_PATH" -d "$classes" "$ROOT"/benchmarks/src/mpj/java/io/gangway/benchmarks/*.java
run_java io.gangway.benchmarks.MpjSuite

if [[ ! -d /usr/share/mpj ]]; then
  say "Leaving out MPJ Express, since Debian's libmpj-java is not installed"
elif wanted 'MPJ Express'; then
  program=io.gangway.benchmarks.MpjPingPong
  read -ra ours < <(run_java $program | grep ^nanos)
  # Its launcher starts the java on PATH, and does not find its own logging library.
  read -ra theirs < <(MPJ_HOME=/usr/share/mpj PATH=$JDK/bin:$PATH JAVA_TOOL_OPTIONS=-Xbootclasspath/a:/usr/share/java/log4j-1.2.jar \
    timeout 300 java -jar /usr/share/mpj/lib/starter.jar -np 2 -cp "$classes" $program 2>/dev/null </dev/null | grep ^nanos)
  for row in '1 0.1 8 B' '2 1 1 MiB'; do
    read -r column target size <<<"$row"
    fields cell "Divided by MPJ Express's time instead, $size" "$target" \
      "$(awk "BEGIN { printf \"%.3f\", ${ours[column]} / ${theirs[column]} }")" "${ours[column]} / ${theirs[column]}"
  done
fi
