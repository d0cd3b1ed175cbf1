# shellcheck shell=bash
# Put and get with a flush, and collective file writes.
ratio_legend 'Windows and files'
run_java io.gangway.benchmarks.OneSidedSuite
