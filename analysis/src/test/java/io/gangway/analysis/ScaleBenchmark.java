package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;

import io.gangway.analysis.SimulatedJob.Clocks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Times {@code gangway explain}, from its start to its exit and with a heap of 1 GiB, on a
 * simulated halo exchange with drifting clocks and one collector pause. docs/explain.md has the
 * command.
 */
public final class ScaleBenchmark {
  /** A step's records on one rank: nine for the exchange, and a share of barriers and samples. */
  private static final double EVENTS_PER_STEP = 9.3;

  private ScaleBenchmark() {}

  /** Takes a new folder for the trace, the number of ranks and the number of events. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Path.of(args[0]);
    if (!Files.exists(folder)) {
      generate(Files.createDirectories(folder), Integer.parseInt(args[1]), Long.parseLong(args[2]));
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

  private static void generate(Path folder, int ranks, long events) {
    int half = (int) (events / ranks / EVENTS_PER_STEP / 2) + 1;
    SimulatedJob job =
        new SimulatedJob(
            folder,
            ranks,
            new SimulatedJob.Launch(Clocks.DRIFTING, 19 * half + 64, half / 4 + 200, 0, "1"));
    job.barrier().steps(half).rank(ranks * 2 / 3).collect(300 * MS);
    job.steps(half).barrier().finish();
  }
}
