# shellcheck shell=bash
# Latency, bandwidth, message rate, collectives, persistent requests and staged arrays.
run_java io.gangway.benchmarks.MessagesSuite
