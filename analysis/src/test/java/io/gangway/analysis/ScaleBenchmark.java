package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;

import io.gangway.analysis.SimulatedJob.Clocks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Times {@code gangway explain}, from its start to its exit and with a heap of 1 GiB, on a
 * simulated job with drifting clocks and one collector pause. docs/explain.md has the command.
 */
public final class ScaleBenchmark {
  /** A step's records on one rank: nine for the exchange, and a share of barriers and samples. */
  private static final double HALO_EVENTS = 9.3;

  private static final double TOKEN_EVENTS = 4;

  private ScaleBenchmark() {}

  /**
   * Takes a new folder for the trace, the numbers of ranks and events, and {@code halo} or {@code
   * token}.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Path.of(args[0]);
    if (!Files.exists(folder)) {
      generate(
          Files.createDirectories(folder),
          Integer.parseInt(args[1]),
          Long.parseLong(args[2]),
          args[3]);
    }
    long start = System.nanoTime();
    int status =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-cp",
                System.getProperty("java.class.path"),
                "io.gangway.cli.Gangway",
                "explain",
                folder.toString(),
                "--html",
                folder.resolve("report.html").toString())
            .inheritIO()
            .start()
            .waitFor();
    System.out.printf("%nexplain took %.1f s%n", (System.nanoTime() - start) / 1e9);
    System.exit(status);
  }

  private static void generate(Path folder, int ranks, long events, String pattern) {
    boolean halo = pattern.equals("halo");
    long perRank = events / ranks;
    int half = (int) (perRank / (halo ? HALO_EVENTS : TOKEN_EVENTS) / 2) + 1;
    SimulatedJob job =
        new SimulatedJob(
            folder,
            ranks,
            new SimulatedJob.Launch(
                Clocks.DRIFTING,
                (int) (perRank * 1.02) + 200,
                half / 4 + 200 + (halo ? 0 : half / 100 * ranks),
                0,
                "1"));
    Runnable work = halo ? () -> job.steps(half) : () -> passToken(job, half);
    job.barrier();
    work.run();
    job.barrier().rank(ranks * 2 / 3).collect(300 * MS);
    work.run();
    job.barrier().finish();
  }

  /**
   * The costliest trace per event: every second record begins a message, and every receive waits.
   */
  private static void passToken(SimulatedJob job, int rounds) {
    int size = job.ranks().size();
    for (long hop = 0; hop < (long) rounds * size; hop++) {
      int from = (int) (hop % size);
      job.rank(from).compute(30_000);
      job.message(from, (from + 1) % size, 0, 8);
    }
  }
}
