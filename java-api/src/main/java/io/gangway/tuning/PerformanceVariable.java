package io.gangway.tuning;

import io.gangway.bridge.PerformanceCalls;
import io.gangway.internal.core.Call;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Something that the library or Gangway measures ({@code MPI_T_pvar_get_info}). Read it once here,
 * or follow it in a {@link PerformanceSession}. Gangway's own names start with {@code gangway_}.
 */
public final class PerformanceVariable extends Item {
  private final @Nullable OwnCounter own;
  private final ValueType type;
  private final PerformanceClass performanceClass;
  private final Map<String, Long> enumeration;
  private final boolean readOnly;
  private final boolean continuous;
  private final boolean atomic;

  private PerformanceVariable(Tuning tuning, int index, Reply reply) {
    super(tuning, index, reply);
    own = null;
    type = reply.type(3);
    performanceClass = reply.performanceClass();
    enumeration = reply.enumeration();
    readOnly = reply.number(5) != 0;
    continuous = reply.number(6) != 0;
    atomic = reply.number(7) != 0;
  }

  PerformanceVariable(Tuning tuning, OwnCounter counter) {
    super(tuning, counter.name(), counter.description());
    own = counter;
    type = counter.type();
    performanceClass = counter.kind();
    enumeration = Map.of();
    readOnly = false;
    continuous = false;
    atomic = true;
  }

  static Optional<PerformanceVariable> at(Tuning tuning, int index) {
    return Reply.to(reply -> PerformanceCalls.info(index, reply))
        .map(reply -> new PerformanceVariable(tuning, index, reply));
  }

  /** Returns the type of its elements. */
  public ValueType type() {
    return type;
  }

  /** Returns what it measures. */
  public PerformanceClass performanceClass() {
    return performanceClass;
  }

  /** Returns the names of its values, with their numbers; empty if it has none. */
  public Map<String, Long> enumeration() {
    return enumeration;
  }

  /** Tells whether it can be neither written nor reset. */
  public boolean isReadOnly() {
    return readOnly;
  }

  /** Tells whether it always runs, and cannot be stopped. */
  public boolean isContinuous() {
    return continuous;
  }

  /** Tells whether it can be read and reset in one step. */
  public boolean isAtomic() {
    return atomic;
  }

  /**
   * Returns its value now ({@code MPI_T_pvar_read}). Gangway's counters give their totals since
   * init. A library's counters start at 0 in each session, so follow those in one instead.
   */
  public Value read() {
    if (own == null) {
      return readOnce(null);
    }
    try (Call unused = tuning.call("MPI_T_pvar_read")) {
      return own.value(own.totals().get());
    }
  }

  /** Returns its value now for one communicator, window or other object of its binding. */
  public Value read(Object owner) {
    return readOnce(owner);
  }

  private Value readOnce(@Nullable Object owner) {
    try (PerformanceSession session = tuning.newSession()) {
      return session.open(this, owner).read();
    }
  }

  @Nullable OwnCounter own() {
    return own;
  }
}
