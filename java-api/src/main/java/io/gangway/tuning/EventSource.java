package io.gangway.tuning;

import io.gangway.bridge.EventCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.ToolInterface;
import io.gangway.internal.memory.Block;
import java.util.Optional;

/** A part of the library that raises events, with its clock ({@code MPI_T_source_get_info}). */
public final class EventSource {
  private final Tuning tuning;
  private final int index;
  private final Reply reply;

  private EventSource(Tuning tuning, int index, Reply reply) {
    this.tuning = tuning;
    this.index = index;
    this.reply = reply;
  }

  static Optional<EventSource> at(Tuning tuning, int index) {
    return Reply.to(reply -> EventCalls.sourceInfo(index, reply))
        .map(reply -> new EventSource(tuning, index, reply));
  }

  /** Returns the library's name for it, as in {@link Event#source}. */
  public String name() {
    return reply.name();
  }

  /** Returns the library's description, which may be empty. */
  public String description() {
    return reply.description();
  }

  /** Tells whether its events come in the order of their times. */
  public boolean isOrdered() {
    return reply.number(1) != 0;
  }

  /** Returns the time on the clock of its events ({@code MPI_T_source_get_timestamp}). */
  public double seconds() {
    try (Call call = tuning.call("MPI_T_source_get_timestamp")) {
      Block ticks = call.out();
      ToolInterface.check(call, EventCalls.sourceTime(index, ticks.address()), name());
      return inSeconds(ticks.asLong());
    }
  }

  double inSeconds(long ticks) {
    return (double) ticks / reply.number(0);
  }

  @Override
  public String toString() {
    return name();
  }
}
