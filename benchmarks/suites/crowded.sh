# shellcheck shell=bash
# Twice as many ranks as cores. Without a C compiler for the library, Gangway's figures stand alone.
RANKS=$((2 * $(nproc)))
fields legend "$RANKS ranks on $(nproc) cores, on JDK $(jdk_release "$JDK"): microseconds, with the slowest round's."
for mode in polled library; do
  run_java -Dgangway.collectives=$mode io.gangway.benchmarks.CrowdedSuite
done
[[ -z $C_SIDE ]] || run_c crowded
