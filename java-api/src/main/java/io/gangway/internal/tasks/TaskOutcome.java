package io.gangway.internal.tasks;

import io.gangway.JavaSerialization;
import io.gangway.MpiException;
import io.gangway.RemoteTaskException;
import io.gangway.internal.objects.CodecFormat;
import io.gangway.internal.report.Values;
import java.io.ObjectInputFilter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * How a task ended, in the form that travels back to rank 0.
 *
 * @param value the encoded result or exception; empty for an exception that cannot be encoded
 * @param standIn the encoded {@link RemoteTaskException} if the task threw
 */
@SuppressWarnings("ArrayRecordComponent") // These are messages, which nobody compares or changes.
public record TaskOutcome(byte[] value, byte @Nullable [] standIn) {
  public static final String OPERATION = "RankExecutor";

  /** Stand-ins must arrive whatever the user's codec can do. */
  static final CodecFormat<RemoteTaskException> STAND_INS =
      new CodecFormat<>(
          JavaSerialization.standard()
              .acceptingOnly(RemoteTaskException.class, StackTraceElement.class)
              .withFilter(
                  ObjectInputFilter.Config.createFilter(
                      "java.util.ArrayList;java.util.Collections$*")),
          RemoteTaskException.class);

  /** Decodes and runs a task. */
  static TaskOutcome of(byte[] task, CodecFormat<@Nullable Object> objects) {
    try {
      Object decoded = objects.unpack(OPERATION, 0, task);
      return new TaskOutcome(objects.pack(OPERATION, call(decoded)), null);
    } catch (Throwable e) {
      return ofFailure(e, objects);
    }
  }

  private static @Nullable Object call(@Nullable Object task) throws Exception {
    if (task instanceof Callable<?> callable) {
      return callable.call();
    }
    throw new IllegalArgumentException("the codec turned a task into " + task);
  }

  static TaskOutcome ofFailure(Throwable thrown, CodecFormat<@Nullable Object> objects) {
    byte[] standIn = STAND_INS.pack(OPERATION, Values.maker().standingFor(thrown));
    try {
      return new TaskOutcome(objects.pack(OPERATION, thrown), standIn);
    } catch (RuntimeException | Error e) {
      return new TaskOutcome(new byte[0], standIn);
    }
  }

  /** Returns what the task returned on the given rank, or throws what it threw. */
  public @Nullable Object unpack(int rank, CodecFormat<@Nullable Object> objects) throws Exception {
    if (standIn == null) {
      return objects.unpack(OPERATION, rank, value);
    }
    RemoteTaskException described = STAND_INS.unpack(OPERATION, rank, standIn);
    Throwable thrown = original(rank, objects, described);
    thrown.addSuppressed(Values.maker().thrownOn(rank));
    if (thrown instanceof Error error) {
      throw error;
    }
    throw (Exception) thrown;
  }

  private Throwable original(
      int rank, CodecFormat<@Nullable Object> objects, RemoteTaskException described) {
    try {
      Object decoded = value.length == 0 ? null : objects.unpack(OPERATION, rank, value);
      if (decoded instanceof Throwable thrown
          && (thrown instanceof Exception || thrown instanceof Error)) {
        // Not every codec carries the trace.
        thrown.setStackTrace(described.getStackTrace());
        return thrown;
      }
    } catch (MpiException e) {
      described.addSuppressed(e);
    }
    return described;
  }
}
