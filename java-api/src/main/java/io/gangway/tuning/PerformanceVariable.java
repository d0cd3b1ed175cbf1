package io.gangway.tuning;

import io.gangway.internal.core.Call;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that the library or Gangway measures ({@code MPI_T_pvar_get_info}). Read it once here,
 * or follow it in a {@link PerformanceSession}. Gangway's own names start with {@code gangway_}.
 */
public final class PerformanceVariable extends Item {
  final @Nullable OwnCounter own;

  PerformanceVariable(Reply reply) {
    this(reply, null);
  }

  PerformanceVariable(Reply reply, @Nullable OwnCounter own) {
    super(reply);
    this.own = own;
  }

  /** Returns the type of its elements. */
  public ValueType type() {
    return reply.type(3);
  }

  /** Returns what it measures. */
  public PerformanceClass performanceClass() {
    return reply.performanceClass();
  }

  /** Returns the names of its values, with their numbers; empty if it has none. */
  public Map<String, Long> enumeration() {
    return labels;
  }

  /** Tells whether it can be neither written nor reset. */
  public boolean isReadOnly() {
    return reply.number(5) != 0;
  }

  /** Tells whether it always runs, and cannot be stopped. */
  public boolean isContinuous() {
    return reply.number(6) != 0;
  }

  /** Tells whether it can be read and reset in one step. */
  public boolean isAtomic() {
    return reply.number(7) != 0;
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
}
