package io.gangway.benchmarks.soak;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.cli.check.Check;
import io.gangway.cli.check.Trial;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Repeats the checks of {@code gangway check}, and tells whether memory stays flat. The arguments
 * are the seconds to run and a folder for files.
 */
public final class Soak {
  private final Mpi mpi;
  private final Communicator world;
  private final Path folder;
  private final List<Check> checks = new ArrayList<>(Check.ALL);
  private final double load = Double.parseDouble(System.getProperty("soak.load", "0.08"));
  private final History history = new History();
  private long rounds;

  private Soak(Mpi mpi, Path folder) {
    this.mpi = mpi;
    this.world = mpi.world();
    this.folder = folder;
    String only = System.getProperty("soak.only", withoutLibraryLeaks());
    checks.removeIf(check -> !check.name().matches(only));
    if (checks.isEmpty() || !(load > 0 && load <= 1)) {
      throw new IllegalArgumentException(
          "soak.only must match a check's name, and soak.load be above 0 and at most 1");
    }
  }

  /**
   * Open MPI 4.1.4 loses 35 kB with each created window through which a rank has accumulated, in C
   * too, and that would hide smaller leaks. The shared window still has accumulations.
   */
  private static String withoutLibraryLeaks() {
    return Mpi.library().toString().startsWith("Open MPI 4") ? "(?!accumulations).*" : ".*";
  }

  /** Exits with 1 if something grows. A wrong result ends the job. */
  public static void main(String[] args) throws Exception {
    Mpi mpi = Mpi.init();
    Soak soak = new Soak(mpi, Path.of(args[1]));
    soak.run(Duration.ofSeconds(Long.parseLong(args[0])));
    boolean flat = soak.judge();
    mpi.finish();
    System.exit(flat ? 0 : 1);
  }

  private void run(Duration length) throws Exception {
    print("%n%s, %d ranks, JDK %s%n", Mpi.library(), world.size(), Runtime.version());
    print(
        "| Seconds | Rounds | %s |%n|--:|--:|%s",
        Arrays.stream(Gauge.values()).map(g -> g.title).collect(Collectors.joining(" | ")),
        "--:|".repeat(Gauge.values().length));
    long start = System.nanoTime();
    for (int sample = 0; sample < History.SAMPLES; sample++) {
      long due = length.toNanos() / History.SAMPLES * (sample + 1);
      long elapsed;
      do {
        round();
        // All ranks go by one clock, so that they agree on when to stop.
        elapsed = world.allReduce(System.nanoTime() - start, Op.MAX);
        rest(elapsed);
      } while (elapsed < due);
      long[] readings = Gauge.readAll();
      history.record(sample, rounds, readings);
      world.allReduce(Data.of(readings), Op.MAX);
      print(
          "| %d | %d | %s |",
          TimeUnit.NANOSECONDS.toSeconds(elapsed),
          rounds,
          Arrays.stream(readings).mapToObj(Long::toString).collect(Collectors.joining(" | ")));
    }
  }

  private void round() throws Exception {
    for (Check check : List.copyOf(checks)) {
      Trial trial = new Trial(mpi, world, folder);
      try {
        check.body().run(trial);
      } catch (Check.Skipped e) {
        checks.remove(check);
        if (world.rank() == 0) {
          System.err.println("Leaving out " + check.name() + ": " + e.getMessage());
        }
      }
      if (trial.fault().isPresent()) {
        throw new AssertionError(check.name() + ", round " + rounds + ": " + trial.fault().get());
      }
    }
    rounds++;
  }

  /** Sleeps until the busiest rank's CPU time is no more than its share of the time so far. */
  private void rest(long elapsedNanos) throws InterruptedException {
    long used = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    long excess = (long) (world.allReduce(used, Op.MAX) / load) - elapsedNanos;
    TimeUnit.NANOSECONDS.sleep(load < 1 ? Math.min(excess, TimeUnit.SECONDS.toNanos(5)) : 0);
  }

  private boolean judge() {
    print("%nGrowth over %d rounds, on the rank with the most:%n", history.rounds());
    boolean flat = true;
    for (Gauge gauge : Gauge.values()) {
      long growth = world.allReduce(history.growth(gauge), Op.MAX);
      boolean within = growth <= gauge.allowance;
      print(
          "- %s: %+d, %s (limit %d)",
          gauge.title, growth, within ? "flat" : "GROWS", gauge.allowance);
      flat &= within;
    }
    return flat;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void print(String format, Object... values) {
    if (world.rank() == 0) {
      System.out.println(format.formatted(values));
    }
  }
}
