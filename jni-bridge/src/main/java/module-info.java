/**
 * Finds and loads the site's MPI library, and declares the shim. For Gangway's own modules only.
 */
@SuppressWarnings("module") // Those modules are compiled after this one.
module io.gangway.bridge {
  requires static org.jspecify;

  exports io.gangway.bridge to
      io.gangway,
      io.gangway.cli,
      io.gangway.junit;
  exports io.gangway.bridge.load to
      io.gangway,
      io.gangway.cli,
      io.gangway.junit;
}
