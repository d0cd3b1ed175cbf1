/** MPI for Java. */
@SuppressWarnings("module") // The command and package mpi are compiled after this module.
module io.gangway {
  requires io.gangway.bridge;
  requires java.management;
  requires static org.jspecify;

  exports io.gangway;
  exports io.gangway.tuning;
  exports io.gangway.internal.core to
      io.gangway.cli;
  exports io.gangway.internal.job to
      io.gangway.cli;
  exports io.gangway.internal.quirks to
      io.gangway.cli;
  exports io.gangway.internal.report to
      io.gangway.classic,
      io.gangway.cli,
      io.gangway.mpj;
  exports io.gangway.internal.settings to
      io.gangway.cli;
  exports io.gangway.internal.trace to
      io.gangway.cli;
  exports io.gangway.internal.memory to
      io.gangway.classic,
      io.gangway.foreign;
  exports io.gangway.internal.types to
      io.gangway.foreign;
  exports io.gangway.internal.windows to
      io.gangway.foreign;
  exports io.gangway.internal.tuning to
      io.gangway.cli;

  opens io.gangway to
      io.gangway.foreign;
}
