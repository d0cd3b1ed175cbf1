# shellcheck shell=bash
# What the per-peer message counters cost.
run_java io.gangway.benchmarks.CountersSuite
