package io.gangway.benchmarks;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.Op;
import io.gangway.examples.Assembler;
import io.gangway.examples.ConjugateGradient;
import io.gangway.examples.Heat;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/**
 * Times one example beside its C twin, from allocation to result, and prints a table row. The two
 * take turns in one process, and C runs with the progress engine shut out. Java goes first, in a
 * fresh JVM: that run is the cold figure, and the only warm-up for the others.
 */
public final class ProgramsSuite {
  private static final int WARM_RUNS = Integer.getInteger("bench.rounds", 3);

  /** Some C compilers fuse a multiplication and an addition, which rounds differently. */
  private static final double AGREEMENT = 1e-9;

  private record Run(double result, double seconds) {}

  private final Mpi mpi;
  private final Communicator world;
  private final String label;
  private final String target;

  private ProgramsSuite(Mpi mpi, String label, String target) {
    this.label = label;
    this.target = target;
    this.mpi = mpi;
    this.world = mpi.world();
  }

  /** Takes the program's name, its row's label, and the highest acceptable ratio if it has one. */
  public static void main(String[] args) {
    Mpi.run(
        mpi -> new ProgramsSuite(mpi, args[1], args.length > 2 ? args[2] : "").measure(args[0]));
  }

  private static native double heat(int size, int steps);

  private static native double conjugateGradient(int size, int iterations);

  private static native double assembler(int rounds, int sweeps);

  private void measure(String program) {
    Comparison.loadTwins();
    switch (program) {
      case "heat" -> compare(() -> Heat.solve(world, 1024, 600), () -> heat(1024, 600));
      case "gradient" -> compare(() -> errorAfter(512, 300), () -> conjugateGradient(512, 300));
      case "assembler" -> compare(() -> Assembler.run(world, 12, 150), () -> assembler(12, 150));
      default -> throw new IllegalArgumentException("there is no program " + program);
    }
  }

  private double errorAfter(int size, int iterations) {
    ConjugateGradient solver = new ConjugateGradient(world, size);
    solver.solve(iterations);
    return solver.largestError();
  }

  private void compare(DoubleSupplier java, DoubleSupplier c) {
    Run cold = time(java);
    double[] inC = new double[WARM_RUNS];
    double[] warm = new double[WARM_RUNS];
    for (int i = 0; i < WARM_RUNS; i++) {
      inC[i] = secondsIfSame(time(() -> withoutEngine(c)), cold);
      warm[i] = secondsIfSame(time(java), cold);
    }
    double[] ratios = new double[WARM_RUNS];
    Arrays.setAll(ratios, i -> warm[i] / inC[i]);
    double ratio = Samples.median(ratios);
    if (world.rank() == 0) {
      System.out.printf(
          Locale.ROOT,
          "| %s | %.3f | %.3f | %.2f | %.2f-%.2f | %s%s | %.3f | %.2f |%n",
          label,
          Samples.median(inC),
          Samples.median(warm),
          ratio,
          Samples.quantile(ratios, 0),
          Samples.quantile(ratios, 1),
          target,
          !target.isEmpty() && ratio > Double.parseDouble(target) ? " MISSED" : "",
          cold.seconds(),
          cold.seconds() / inC[0]);
    }
  }

  private double withoutEngine(DoubleSupplier twin) {
    double[] result = new double[1];
    mpi.callNative(() -> result[0] = twin.getAsDouble());
    return result[0];
  }

  private Run time(DoubleSupplier program) {
    world.barrier();
    long start = System.nanoTime();
    double result = program.getAsDouble();
    return new Run(result, world.allReduce(System.nanoTime() - start, Op.MAX) / 1e9);
  }

  private static double secondsIfSame(Run run, Run first) {
    if (Math.abs(run.result() - first.result()) < AGREEMENT * Math.abs(first.result())) {
      return run.seconds();
    }
    throw new IllegalStateException("the results differ: " + run + " and " + first);
  }
}
