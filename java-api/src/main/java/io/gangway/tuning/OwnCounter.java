package io.gangway.tuning;

import static io.gangway.tuning.PerformanceClass.AGGREGATE;
import static io.gangway.tuning.PerformanceClass.COUNTER;
import static io.gangway.tuning.PerformanceClass.TIMER;

import io.gangway.internal.core.Counters;
import io.gangway.internal.tools.Lifetime;
import io.gangway.internal.tools.Reply;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** One of Gangway's own counters. Its totals count from init, in nanoseconds for a timer. */
record OwnCounter(String name, String description, Supplier<long[]> totals) {
  static final List<OwnCounter> ALL =
      List.of(
          byPeer("messages_sent", "messages sent to", Counters.MESSAGES_SENT),
          byPeer("bytes_sent", "bytes sent to", Counters.BYTES_SENT),
          byPeer("messages_received", "messages received from", Counters.MESSAGES_RECEIVED),
          byPeer("bytes_received", "bytes received from", Counters.BYTES_RECEIVED),
          single(
              "blocked_seconds",
              "Time during which some thread was blocked in MPI, as the progress engine samples it."
                  + " It stays 0 unless progress is auto.",
              Counters.BLOCKED_NANOS::get),
          single("progress_polls", "Polls of the library by progress steps.", Counters.POLLS::get),
          single(
              "progress_completions",
              "Requests that progress steps completed.",
              Counters.COMPLETIONS::get),
          single(
              "progress_cpu_seconds",
              "CPU time of the progress engine's thread.",
              Counters.ENGINE_CPU_NANOS::get));

  private static OwnCounter byPeer(String name, String what, int counted) {
    String peers = " each rank of the world. One more element counts all processes outside it.";
    return new OwnCounter(
        "gangway_" + name, "Point-to-point " + what + peers, () -> Counters.traffic(counted));
  }

  private static OwnCounter single(String name, String description, LongSupplier count) {
    return new OwnCounter("gangway_" + name, description, () -> new long[] {count.getAsLong()});
  }

  /** The unit in its name tells what it measures. */
  private PerformanceClass kind() {
    return name.endsWith("_seconds") ? TIMER : name.contains("_bytes_") ? AGGREGATE : COUNTER;
  }

  /** Describes it as the library would an atomic variable that can be written and stopped. */
  PerformanceVariable variable(Lifetime tuning) {
    int verbosity = Verbosity.USER_BASIC.ordinal();
    long[] numbers = {
      verbosity, Binding.NONE.ordinal(), 0, type().ordinal(), kind().ordinal(), 0, 0, 1
    };
    return new PerformanceVariable(new Reply(tuning, -1, name, description, numbers), this);
  }

  private ValueType type() {
    return kind() == TIMER ? ValueType.DOUBLE : ValueType.LONG;
  }

  Value value(long[] counts) {
    return kind() == TIMER
        ? new Value(type(), Double.doubleToLongBits(counts[0] / 1e9))
        : new Value(type(), counts.clone());
  }

  long[] counts(Value value) {
    return kind() == TIMER ? new long[] {Math.round(value.asDouble() * 1e9)} : value.asLongs();
  }
}
