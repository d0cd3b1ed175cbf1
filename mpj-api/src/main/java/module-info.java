/** Package {@code mpi}: the drop-in for MPJ Express and mpiJava 1.2. */
module io.gangway.mpj {
  requires io.gangway;
  requires static org.jspecify;

  exports mpi;
  exports mpjbuf;
  exports mpjdev;
  exports xdev;
}
