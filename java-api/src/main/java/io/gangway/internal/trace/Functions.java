package io.gangway.internal.trace;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What the trace says about an MPI function, looked up by the name that errors carry. */
final class Functions {
  private static final int SLOTS = 1024;

  private final Definitions definitions;
  private final @Nullable Function[] recent = new Function[SLOTS];

  /**
   * One function.
   *
   * @param id its name in the file
   * @param callFlags those of its {@code CALL} records
   * @param synchronousFrom the least size at which it cannot end before its peers have begun
   */
  record Function(String name, int id, int callFlags, long synchronousFrom) {}

  Functions(Definitions definitions) {
    this.definitions = definitions;
  }

  /** Threads may race here, which is harmless because the entries are immutable. */
  Function of(String name) {
    int slot = name.hashCode() & (SLOTS - 1);
    Function function = recent[slot];
    if (function == null || !function.name.equals(name)) {
      function = describe(name);
      recent[slot] = function;
    }
    return function;
  }

  private Function describe(String name) {
    // A persistent operation keeps the name of the function that prepared it.
    boolean persistent = name.endsWith("_init") && !name.equals("MPI_Session_init");
    String stem = name.toLowerCase(Locale.ROOT).replace("_init", "").replace("mpi_i", "mpi_");
    int callFlags =
        switch (name) {
          case "MPI_Finalize" -> Format.FINALIZE;
          case "Mpi.callNative" -> Format.NATIVE;
          default -> 0;
        };
    long synchronousFrom =
        switch (stem) {
          case "mpi_ssend", "mpi_barrier" -> Long.MIN_VALUE;
          case "mpi_allreduce", "mpi_allgather", "mpi_alltoall" -> 1;
          default -> Long.MAX_VALUE;
        };
    return new Function(
        name, definitions.name(persistent ? "MPI_Start" : name), callFlags, synchronousFrom);
  }
}
