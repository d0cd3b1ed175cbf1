package io.gangway.cli.check;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.cli.check.Report.Outcome;
import io.gangway.internal.core.Watchdog;
import io.gangway.internal.report.Notices;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rank's way through the checks, each under a time limit. */
final class Run {
  private static final String LATENCY = "latency";

  /** What may be skipped. */
  static final List<String> NAMES =
      Stream.concat(Check.ALL.stream().map(Check::name), Stream.of(LATENCY)).toList();

  /** How long after a hang rank 0 ends the job. The others allow it five times that. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Report report;
  private final List<String> skipped;
  private final Duration timeout;
  private final Path folder;
  private final ScheduledExecutorService clock = new ScheduledThreadPoolExecutor(1);
  private volatile @Nullable Trial trial;
  private @Nullable Future<?> alarm;

  Run(Report report, List<String> skipped, Duration timeout, Path folder) {
    this.report = report;
    this.skipped = skipped;
    this.timeout = timeout;
    this.folder = folder;
  }

  void all() {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> report.breakOff(Outcome.INTERRUPTED, whereThreadsAre())));
    try {
      begin("start", timeout.multipliedBy(3));
      Mpi mpi = Mpi.init();
      try {
        checks(mpi);
        begin("finish", timeout);
        mpi.finish();
      } catch (RuntimeException e) {
        // The ranks can no longer agree on anything.
        report.breakOff(Outcome.FAILED, e.toString());
        Notices.print("the check cannot go on: " + e);
        mpi.abort(1);
      }
      report.end(Outcome.PASSED, null);
      report.conclude();
    } finally {
      clock.shutdownNow();
    }
  }

  private void checks(Mpi mpi) {
    Communicator world = mpi.world();
    if (world.rank() == 0) {
      report.open(Site.of(mpi));
    }
    List<String> hosts = world.allGatherObjects(mpi.processorName());
    report.noteHosts((int) hosts.stream().distinct().count());
    report.end(Outcome.PASSED, null);
    for (Check check : Check.ALL) {
      run(mpi, check);
    }
    run(mpi, new Check(LATENCY, t -> report.noteTimes(Latency.measure(t.comm, hosts))));
  }

  private void run(Mpi mpi, Check check) {
    begin(check.name(), timeout);
    if (skipped.contains(check.name())) {
      report.end(Outcome.SKIPPED, "as asked");
      return;
    }
    String unfit = null;
    // A duplicate keeps the stray messages of a failed check from the next.
    try (Communicator comm = mpi.world().duplicate()) {
      Trial mine = new Trial(mpi, comm, folder);
      trial = mine;
      try {
        check.body().run(mine);
      } catch (Check.Skipped e) {
        unfit = e.getMessage();
      } catch (Exception e) {
        mine.fail(e instanceof MpiException m ? m.operation() + ": " + m.reason() : e.toString());
      }
      List<String> faults = gather(mpi.world(), mine.fault().orElse(""));
      trial = null;
      if (!faults.isEmpty()) {
        String others = faults.size() > 1 ? " (" + faults.size() + " ranks failed)" : "";
        report.end(Outcome.FAILED, faults.get(0) + others);
      } else {
        report.end(unfit == null ? Outcome.PASSED : Outcome.SKIPPED, unfit);
      }
    }
  }

  /** Brings the faults to rank 0 by plain messages, which are the least likely to be broken. */
  private static List<String> gather(Communicator world, String mine) {
    List<String> faults = new ArrayList<>();
    if (world.rank() != 0) {
      world.sendString(mine, 0, Trial.TAG);
    } else {
      for (int rank = 0; rank < world.size(); rank++) {
        String fault = rank == 0 ? mine : world.receiveString(rank, Trial.TAG);
        if (!fault.isEmpty()) {
          faults.add("rank " + rank + ": " + fault);
        }
      }
    }
    world.barrier();
    return faults;
  }

  private void begin(String name, Duration limit) {
    if (alarm != null) {
      alarm.cancel(false);
    }
    report.begin(name);
    alarm = clock.schedule(() -> giveUp(name, limit), limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** MPI cannot carry a report now, so a rank that knows the cause prints it itself. */
  private Void giveUp(String name, Duration limit) throws InterruptedException {
    String late = "no end within " + limit.toMillis() / 1000.0 + " s; " + whereThreadsAre();
    report.breakOff(Outcome.HUNG, late);
    Optional.ofNullable(trial)
        .flatMap(Trial::fault)
        .ifPresent(fault -> Notices.print("before '" + name + "' hung: " + fault));
    Thread.sleep(GRACE.toMillis() * (report.isOpen() ? 1 : 5));
    if (!report.isOpen()) {
      Notices.print("'" + name + "' hung: " + late);
    }
    Mpi.current().ifPresent(mpi -> mpi.abort(1));
    Runtime.getRuntime().halt(1);
    return null;
  }

  private static String whereThreadsAre() {
    String blocked = Watchdog.blockedCalls().strip().replaceAll("\\s*\n\\s*", "; ");
    return blocked.isEmpty() ? "this rank is in no blocking call of Gangway's" : blocked;
  }
}
