# shellcheck shell=bash
# What a long wait costs, and how CPU time grows with the open requests. Each rank is bound to one core.
fields legend "Load. In brackets: the longest time to wake, and CPU time against that with 1,000 open."
bind_to_cores
SECONDS_ALLOWED=60 run_java io.gangway.benchmarks.LongWaitSuite
SECONDS_ALLOWED=60 RANKS=1 run_java io.gangway.benchmarks.OpenRequestsSuite
