# shellcheck shell=bash
# What bare JNI costs, which no binding can avoid.
run_java io.gangway.benchmarks.FloorSuite
