package io.gangway.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.ErrorClass;
import io.gangway.bridge.JobCalls;
import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;

/**
 * Starts MPI_T once, and never finalizes it: in some MPICH releases {@code MPI_T_finalize} frees
 * variables that collectives still read.
 */
public final class ToolInterface {
  private static final Map<String, String> ERRORS =
      Map.ofEntries(
          Map.entry("MPI_T_ERR_MEMORY", "the library is out of memory"),
          Map.entry("MPI_T_ERR_CANNOT_INIT", "the tool interface cannot start now"),
          Map.entry("MPI_T_ERR_INVALID_INDEX", "the library has withdrawn it, as not in use"),
          Map.entry("MPI_T_ERR_INVALID_HANDLE", "the library no longer knows its handle"),
          Map.entry("MPI_T_ERR_OUT_OF_HANDLES", "the library has no handle left"),
          Map.entry("MPI_T_ERR_OUT_OF_SESSIONS", "the library has no session left"),
          Map.entry("MPI_T_ERR_CVAR_SET_NOT_NOW", "the library takes no write to it now"),
          Map.entry("MPI_T_ERR_CVAR_SET_NEVER", "the library takes no write to it"),
          Map.entry("MPI_T_ERR_PVAR_NO_STARTSTOP", "it cannot be started or stopped now"),
          Map.entry("MPI_T_ERR_PVAR_NO_WRITE", "it cannot be written or reset"),
          Map.entry("MPI_T_ERR_PVAR_NO_ATOMIC", "it cannot be read and reset in one step"));

  /** Guarded by the gate. */
  private static boolean started;

  private ToolInterface() {}

  /** Starts the interface, unless it has started, for one user. The library must be loaded. */
  public static Lifetime open() {
    Lifetime tuning = new Lifetime("this Tuning");
    try (Call call = tuning.call("MPI_T_init_thread")) {
      if (started) {
        return tuning;
      }
      if (isFinished(call)) {
        throw call.refuse(
            ErrorClass.OTHER,
            "MPI has finished, and the library has discarded its variables; call Tuning.open"
                + " earlier to keep them");
      }
      int code = ToolCalls.initThread(hasStarted(call));
      if (code != 0) {
        String failure = "the library's tool interface did not start (" + explain(code) + "); ";
        String hint = "a bad value in one of the library's environment variables has this effect";
        throw call.refuse(ErrorClass.OTHER, failure + hint);
      }
      started = true;
      // Open MPI 4.1 unloads these helpers with the components that lose the selection, yet keeps
      // their variables, so that reading one is a fatal signal.
      for (String file : loadedFiles("mca_common_")) {
        ToolCalls.keepLoaded(call.text(file));
      }
      return tuning;
    }
  }

  /** Tells whether the interface has started, at which the library reads its environment. */
  public static boolean isOpen() {
    return started;
  }

  /** Tells whether MPI_Init has been called, by Gangway or by native code. */
  static boolean hasStarted(Call call) {
    return call.ask(JobCalls::initialized).asInt() != 0;
  }

  public static boolean isFinished(Call call) {
    return call.ask(JobCalls::finalized).asInt() != 0;
  }

  /** Throws unless the code is success. MPI_Error_string is not made for MPI_T's codes. */
  public static void check(Call call, int code, String subject) {
    if (code != 0) {
      throw call.refuse(ErrorClass.OTHER, subject + ": " + explain(code));
    }
  }

  /** Checks a function that writes up to 8 bytes to an address, and returns them. */
  public static long ask(Call call, String subject, LongToIntFunction function) {
    Block result = call.out();
    check(call, function.applyAsInt(result.address()), subject);
    return result.asLong();
  }

  static String explain(int code) {
    return ERRORS.entrySet().stream()
        .filter(error -> ToolCalls.constant(error.getKey()) == code)
        .map(error -> error.getValue() + " (" + error.getKey() + ")")
        .findFirst()
        .orElse("the library answers with error " + code);
  }

  /** Returns the files mapped into this process whose paths hold the given text. */
  public static List<String> loadedFiles(String part) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/self/maps")), UTF_8)
          .lines()
          .filter(line -> line.contains(part) && line.contains("/"))
          .map(line -> line.substring(line.indexOf('/')))
          .distinct()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
