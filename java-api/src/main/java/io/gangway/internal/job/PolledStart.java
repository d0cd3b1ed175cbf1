package io.gangway.internal.job;

import io.gangway.bridge.CommunicatorCalls;
import io.gangway.bridge.Constants;
import io.gangway.internal.core.Call;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Debugging;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;

/**
 * The barrier with which polled ranks begin. Ranks in different modes would hang in their first
 * collective, where nothing tells that from a late rank. Just after init, no rank is late.
 */
final class PolledStart extends TimerTask {
  private static final long PATIENCE_MILLIS = 10_000;

  private PolledStart() {}

  /** Hold the gate. */
  static void meet(Call call, long watchdogNanos) {
    Timer timer = new Timer("gangway-init", true);
    long millis = Math.min(PATIENCE_MILLIS, TimeUnit.NANOSECONDS.toMillis(watchdogNanos));
    timer.schedule(new PolledStart(), millis);
    try {
      call.check(CommunicatorCalls.meet(Constants.COMM_WORLD));
    } finally {
      timer.cancel();
    }
  }

  @Override
  public void run() {
    if (!Debugging.isOn()) {
      Notices.print(
          "this rank has GANGWAY_COLLECTIVES=polled, and still waits for the others to say the"
              + " same. The job cannot start unless every rank runs on Gangway with that setting:"
              + " pass -Dgangway.collectives=polled to all, or to none.");
    }
  }
}
