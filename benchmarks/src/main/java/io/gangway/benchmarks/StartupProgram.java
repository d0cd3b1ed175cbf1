package io.gangway.benchmarks;

import io.gangway.Mpi;

/**
 * The twin of {@code startup.c}: prints the time of day in milliseconds as soon as MPI has started.
 * With the argument {@code bare} it starts no MPI. It runs on the jars of any release.
 */
public final class StartupProgram {
  private StartupProgram() {}

  public static void main(String[] args) {
    if (args.length > 0 && args[0].equals("bare")) {
      printTime();
    } else {
      Mpi.run(mpi -> printTime());
    }
  }

  /** In one write, so that the launcher cannot mix the lines of two ranks. */
  private static void printTime() {
    System.out.print(System.currentTimeMillis() + "\n");
  }
}
