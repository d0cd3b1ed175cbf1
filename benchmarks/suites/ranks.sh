# shellcheck shell=bash
# What finding a group's world ranks costs in a large job. The groups are simulated, so once is enough.
[[ $LAUNCHER != "${LAUNCHERS[0]}" ]] || "$JDK/bin/java" -cp "$CLASS_PATH" io.gangway.benchmarks.RanksSuite
