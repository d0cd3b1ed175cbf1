package io.gangway.cli.tune.probe;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.cli.tune.probe.Stopwatch.Times;
import io.gangway.internal.job.StartupSettings;
import io.gangway.internal.tuning.TrialProtocol;
import io.gangway.tuning.AppliedSetting;
import io.gangway.tuning.AppliedSetting.Outcome;
import io.gangway.tuning.ControlVariable;
import io.gangway.tuning.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * The program that {@code gangway tune --collectives} adds to the launcher's command. It knows
 * nothing of algorithms: a profile gives the library the rules on trial, as it will for any job.
 * Rank 0 reports on every series in turn, so the first one without a report is where a run failed.
 */
public final class Probe {
  /** The report that MPI has started: the library, its file and the number of ranks. */
  public static final String STARTED = "started";

  /** A setting of the profile that the library does not have, and why. */
  public static final String REFUSED = "refused";

  /** A variable that chooses an algorithm, and one of its choices by name and number. */
  public static final String CHOICE = "choice";

  /** A series: the seconds of a call of either size, and of the whole series. */
  public static final String TIMED = "timed";

  /** A series that was not timed, being too long, too slow or too late, or only to be checked. */
  public static final String SKIPPED = "skipped";

  /** A series whose results were wrong. */
  public static final String WRONG = "wrong";

  private static final double SETTLING_SECONDS = 0.05;

  /** Enough for the JVM to compile a call. */
  private static final int COMPILING_CALLS = 600;

  /** The MPICH family takes to its collectives in shared memory only after five calls. */
  private static final int SETTLING_CALLS = 6;

  /**
   * How a run spends its time.
   *
   * @param sliceSeconds what to spend on timing one series, if its calls are short enough; 0 to
   *     only check its results
   * @param slowestSeconds a collective whose call takes longer goes on to no larger size
   * @param lastSeconds when to start no more series, from the end of init
   * @param mostBytes the longest buffer to use
   */
  public record Pace(
      double sliceSeconds, double slowestSeconds, double lastSeconds, long mostBytes) {
    static Pace parse(String line) {
      String[] words = line.split(" ", -1);
      return new Pace(
          Double.parseDouble(words[0]),
          Double.parseDouble(words[1]),
          Double.parseDouble(words[2]),
          Long.parseLong(words[3]));
    }

    /** Returns the first line of the program's plan. */
    public String line() {
      return sliceSeconds + " " + slowestSeconds + " " + lastSeconds + " " + mostBytes;
    }
  }

  private final long start = System.nanoTime();
  private final Communicator world;
  private final Pace pace;
  private final Stopwatch stopwatch;
  private final Exercise exercise;
  private final Exercise alone;
  private final Map<Collective, Double> lastCallSeconds = new EnumMap<>(Collective.class);
  private final Set<Collective> wrong = EnumSet.noneOf(Collective.class);

  private Probe(Mpi mpi, Pace pace, List<Series> plan) {
    this.pace = pace;
    world = mpi.world();
    stopwatch = new Stopwatch(world, pace.sliceSeconds);
    long most = 0;
    for (Series series : plan) {
      long room = room(series, world.size());
      most = Math.max(most, room > pace.mostBytes ? 0 : room);
    }
    exercise = new Exercise(world, Math.max(most, (long) Long.BYTES * world.size()));
    alone = new Exercise(mpi.self(), Long.BYTES);
  }

  /** Takes a file with a pace and then series. With a second argument it lists algorithms too. */
  public static void main(String[] args) throws IOException {
    List<String> lines = Files.readAllLines(Path.of(args[0]));
    List<Series> plan = lines.stream().skip(1).map(Series::parse).toList();
    Mpi.run(
        mpi -> {
          Probe probe = new Probe(mpi, Pace.parse(lines.get(0)), plan);
          probe.introduce(args.length > 1);
          probe.settle();
          plan.forEach(probe::run);
        });
  }

  private void introduce(boolean withChoices) {
    report(STARTED, Mpi.library(), Mpi.library().path(), world.size());
    for (AppliedSetting setting : StartupSettings.outcomes()) {
      if (setting.outcome() != Outcome.VERIFIED && setting.outcome() != Outcome.UNVERIFIED) {
        report(REFUSED, setting.name() + ": " + setting.reason());
      }
    }
    if (withChoices && world.rank() == 0) {
      try (Tuning tuning = Tuning.open()) {
        for (ControlVariable variable : tuning.controlVariables()) {
          if (variable.name().endsWith("_algorithm")) {
            variable.enumeration().forEach((name, id) -> report(CHOICE, variable.name(), name, id));
          }
        }
      }
    }
  }

  /** Ranks often start on one core, and the kernel takes a moment to spread them. */
  private void settle() {
    long begin = System.nanoTime();
    while (!stopwatch.anyRank(secondsSince(begin) > SETTLING_SECONDS)) {
      world.barrierAsync().await();
    }
  }

  private void run(Series series) {
    Collective collective = series.collective();
    double last = lastCallSeconds.getOrDefault(collective, 0.0);
    if (wrong.contains(collective)
        || last > pace.slowestSeconds
        || room(series, world.size()) > pace.mostBytes
        || stopwatch.anyRank(secondsSince(start) > pace.lastSeconds)) {
      report(SKIPPED);
      return;
    }
    if (!lastCallSeconds.containsKey(collective)) {
      warmUp(collective);
    }
    long begin = System.nanoTime();
    if (stopwatch.anyRank(!exercise.isRight(collective, series.form(), series.bytes()))) {
      wrong.add(collective);
      report(WRONG);
      return;
    }
    if (pace.sliceSeconds == 0) {
      lastCallSeconds.put(collective, 0.0);
      report(SKIPPED);
      return;
    }
    IntConsumer first = exercise.call(collective, series.form(), series.bytes());
    IntConsumer second =
        series.otherBytes() == Series.NON_BLOCKING
            ? exercise.nonBlocking(collective, series.bytes())
            : exercise.call(collective, series.form(), series.otherBytes());
    Times times = stopwatch.compare(first, second);
    double slower = series.form() == Form.PLAIN ? Math.max(times.first(), times.second()) : last;
    lastCallSeconds.put(collective, slower);
    report(TIMED, times.first(), times.second(), secondsSince(begin));
  }

  /** A rank alone warms the JVM up, since calls of crowded ranks take milliseconds each. */
  private void warmUp(Collective collective) {
    for (Form form : collective.forms()) {
      IntConsumer call = alone.call(collective, form, Long.BYTES);
      for (int i = 0; i < COMPILING_CALLS; i++) {
        call.accept(i);
      }
    }
    IntConsumer call = exercise.call(collective, Form.PLAIN, Long.BYTES);
    for (int i = 0; i < SETTLING_CALLS; i++) {
      call.accept(i);
    }
  }

  private static long room(Series series, int ranks) {
    return Math.max(series.bytes(), series.otherBytes()) * series.collective().parts(ranks);
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  private void report(Object... fields) {
    if (world.rank() == 0) {
      System.out.println(TrialProtocol.line(fields));
    }
  }
}
