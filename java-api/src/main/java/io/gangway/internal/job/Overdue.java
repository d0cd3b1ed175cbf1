package io.gangway.internal.job;

import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Debugging;
import java.util.Timer;
import java.util.TimerTask;

/** A notice that is printed unless a step of start-up, which may hang, closes this in time. */
final class Overdue extends TimerTask implements AutoCloseable {
  private final Timer timer = new Timer("gangway-init", true);
  private final String notice;

  Overdue(long millis, String notice) {
    this.notice = notice;
    timer.schedule(this, millis);
  }

  @Override
  public void run() {
    if (!Debugging.isOn()) {
      Notices.print(notice);
    }
  }

  @Override
  public void close() {
    timer.cancel();
  }
}
