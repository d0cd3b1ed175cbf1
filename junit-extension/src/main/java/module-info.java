/** Runs JUnit 5 tests on several ranks under a real MPI launcher. */
module io.gangway.junit {
  requires transitive io.gangway;
  requires transitive org.junit.jupiter.api;
  requires io.gangway.bridge;
  requires jdk.management;
  requires static org.jspecify;

  exports io.gangway.junit;

  opens io.gangway.junit to
      org.junit.platform.commons;
}
