package io.gangway.internal.report;

import io.gangway.bridge.load.LoadException;
import io.gangway.bridge.load.PmiSocket;

/**
 * Ends the job when a rank exits that tried to start MPI and could not, as when its host lacks the
 * profile or the library. That waits until the exit, since the program may try again.
 */
public final class FailedStart extends Thread {
  private static final FailedStart HOOK = new FailedStart();

  private FailedStart() {
    super("gangway-failed-start");
  }

  /** Notes that MPI did not start. */
  public static synchronized void note() {
    forget();
    Runtime.getRuntime().addShutdownHook(HOOK);
  }

  /** Notes that it has started after all. */
  public static synchronized void forget() {
    Runtime.getRuntime().removeShutdownHook(HOOK);
  }

  @Override
  public void run() {
    String failure = "a rank on " + Host.name() + " could not start MPI";
    try {
      PmiSocket.find()
          .ifPresent(
              launcher -> {
                Notices.print(failure + ", which ends the job");
                launcher.abortJob();
              });
    } catch (LoadException e) {
      Notices.print(failure + ", nor tell the launcher. If other ranks wait for it, end the job");
    }
  }
}
