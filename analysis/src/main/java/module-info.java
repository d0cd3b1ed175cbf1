/** Reads traces, finds the causes of delays and writes reports. Needs no MPI. */
@SuppressWarnings("module") // The command line is compiled after this module.
module io.gangway.analysis {
  requires static org.jspecify;
  requires com.google.gson;

  exports io.gangway.analysis to
      io.gangway.cli;
}
