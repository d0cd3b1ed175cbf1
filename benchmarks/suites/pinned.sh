# shellcheck shell=bash
# Large arrays where they are pinned: by choice, and under JDK 25's G1.
fields legend "Pinned arrays: time divided by C's, and the nanoseconds of both."
run_java -Dgangway.pinning=always io.gangway.benchmarks.PinnedSuite 'by choice'
if jdk25=$(find_jdk 25); then
  JDK=$jdk25 run_java -XX:+UseG1GC io.gangway.benchmarks.PinnedSuite 'under G1 on JDK 25'
else
  say "Skipping G1's pinning: found no JDK 25"
fi
