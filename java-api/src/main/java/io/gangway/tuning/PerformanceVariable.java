package io.gangway.tuning;

import io.gangway.internal.core.Call;
import io.gangway.internal.tools.Reply;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that the library or Gangway measures ({@code MPI_T_pvar_get_info}). Read it once here,
 * or follow it in a {@link PerformanceSession}. Gangway's own names start with {@code gangway_}.
 */
public final class PerformanceVariable extends Item {
  final @Nullable OwnCounter own;

  /** Read at once, since the library may withdraw the variable. */
  private final Map<String, Long> labels;

  PerformanceVariable(Reply reply) {
    this(reply, null);
  }

  PerformanceVariable(Reply reply, @Nullable OwnCounter own) {
    super(reply);
    this.own = own;
    labels = reply.enumeration();
  }

  /** Returns the type of its elements. */
  public ValueType type() {
    return reply.type();
  }

  /** Returns what it measures. */
  public PerformanceClass performanceClass() {
    return reply.constant(4, PerformanceClass.values());
  }

  /** Returns the names of its values, with their numbers; empty if it has none. */
  public Map<String, Long> enumeration() {
    return labels;
  }

  /** Tells whether it can be neither written nor reset. */
  public boolean isReadOnly() {
    return reply.numbers()[5] != 0;
  }

  /** Tells whether it always runs, and cannot be stopped. */
  public boolean isContinuous() {
    return reply.numbers()[6] != 0;
  }

  /** Tells whether it can be read and reset in one step. */
  public boolean isAtomic() {
    return reply.numbers()[7] != 0;
  }

  /**
   * Returns its value now ({@code MPI_T_pvar_read}). Gangway's counters give their totals since
   * init. A library's counters start at 0 in each session, so follow those in one instead.
   */
  public Value read() {
    if (own == null) {
      return readOnce(null);
    }
    try (Call unused = reply.tuning().call("MPI_T_pvar_read")) {
      return own.value(own.totals().get());
    }
  }

  /** Returns its value now for one communicator, window or other object of its binding. */
  public Value read(Object owner) {
    return readOnce(owner);
  }

  private Value readOnce(@Nullable Object owner) {
    try (PerformanceSession session = new PerformanceSession(reply.tuning())) {
      return new PerformanceHandle(session, this, owner).read();
    }
  }
}
