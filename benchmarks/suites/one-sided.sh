# shellcheck shell=bash
# Put and get with a flush, direct access to a shared window, and collective file writes.
run_java io.gangway.benchmarks.OneSidedSuite
