package io.gangway.cli.check;

import static io.gangway.cli.check.Trial.TAG;
import static io.gangway.cli.check.Trial.direct;

import io.gangway.tuning.ControlVariable;
import io.gangway.tuning.PerformanceHandle;
import io.gangway.tuning.PerformanceSession;
import io.gangway.tuning.Tuning;

/** The tool interface, MPI_T. */
final class TuningChecks {
  private TuningChecks() {}

  static void variables(Trial t) {
    try (Tuning tuning = Tuning.open();
        PerformanceSession session = tuning.newSession()) {
      for (ControlVariable variable : tuning.controlVariables().stream().limit(3).toList()) {
        t.expect(
            "looking up a control variable",
            tuning.controlVariable(variable.name()).description(),
            variable.description());
      }
      PerformanceHandle sent = session.bind(tuning.performanceVariable("gangway_bytes_sent"));
      session.start();
      t.comm.sendReceive(direct(1, 2, 3), t.next, TAG, direct(0, 0, 0), t.previous, TAG);
      t.expect("the count of bytes sent", sent.read().asLongs()[t.next], 12);
    }
  }
}
