/** MPI for Java. */
module io.gangway {
  requires io.gangway.bridge;
  requires java.management;
  requires static org.jspecify;

  exports io.gangway;
}
