# shellcheck shell=bash
# Package mpi. BENCH_MPI_JAR names another mpi.jar, such as Open MPI's own, to measure after it.
run_java io.gangway.benchmarks.ClassicSuite Gangway
if [[ -n ${BENCH_MPI_JAR:-} ]]; then
  [[ -f $BENCH_MPI_JAR ]] || die "finds no file '$BENCH_MPI_JAR', which BENCH_MPI_JAR names."
  CLASS_PATH=$BENCH_MPI_JAR:$CLASS_PATH run_java io.gangway.benchmarks.ClassicSuite "$BENCH_MPI_JAR"
fi
