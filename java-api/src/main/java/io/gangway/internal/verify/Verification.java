package io.gangway.internal.verify;

import io.gangway.ErrorClass;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Compilation;
import io.gangway.internal.core.Observation;
import io.gangway.internal.judge.Court;
import io.gangway.internal.judge.Link;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Host;
import io.gangway.internal.settings.Settings;
import java.util.Collection;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Starts verifying. */
public final class Verification {
  private final Ledger ledger;

  private Verification(Ledger ledger) {
    this.ledger = ledger;
  }

  /** Reads the setting, and throws if it cannot be honoured. */
  public static boolean isAsked() {
    boolean asked = Settings.isOn("verify");
    if (asked != Observation.VERIFIES) {
      throw Errors.refuse(
          "Mpi.init",
          ErrorClass.ARGUMENT,
          "verifying must be chosen before the first MPI call: set GANGWAY_VERIFY instead");
    }
    return asked;
  }

  /** Meets the other ranks, with messages that nobody watches. Hold the gate. */
  public static Verification prepare(CommHandle world, CommHandle self) {
    Ledger ledger = new Ledger(Meeting.hold(world), world.rank());
    ledger.contexts.define(world, null, "world");
    ledger.contexts.define(self, null, "self");
    return new Verification(ledger);
  }

  /** Watches every call from now on. */
  public void start() {
    Compilation.quickly();
    Link link = ledger.link;
    Collection<Verifier> verifiers = new ConcurrentLinkedQueue<>();
    Windows windows = new Windows(ledger);
    link.listen(ledger.contexts::relax);
    Host.daemon(Court.THREAD, new Stillness(ledger, verifiers)).start();
    Observation.start(
        () -> {
          Verifier verifier = new Verifier(ledger, windows);
          verifiers.add(verifier);
          return verifier;
        });
  }
}
