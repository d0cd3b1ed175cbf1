# shellcheck shell=bash
# Longer messages, and more collectives.
ratio_legend 'Messages'
run_java io.gangway.benchmarks.MessagesSuite
