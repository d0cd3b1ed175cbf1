/** Package {@code mpi}: the drop-in for Open MPI's Java bindings. */
module io.gangway.classic {
  requires transitive io.gangway;
  requires static org.jspecify;

  exports mpi;
}
