# shellcheck shell=bash
# Lists of records, against packing them by hand and against the object calls.
fields legend "Records, on JDK $(jdk_release "$JDK"): time divided by the other way's, and the nanoseconds of both per item."
run_java io.gangway.benchmarks.RecordsSuite
