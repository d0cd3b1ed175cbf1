package io.gangway.tuning;

import io.gangway.bridge.EventCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.ToolInterface;
import io.gangway.internal.memory.Block;

/** A part of the library that raises events, with its clock ({@code MPI_T_source_get_info}). */
public final class EventSource {
  private final Reply reply;

  EventSource(Reply reply) {
    this.reply = reply;
  }

  /** Returns the library's name for it, as in {@link Event#source}. */
  public String name() {
    return reply.name;
  }

  /** Returns the library's description, which may be empty. */
  public String description() {
    return reply.description;
  }

  /** Tells whether its events come in the order of their times. */
  public boolean isOrdered() {
    return reply.number(1) != 0;
  }

  /** Returns the time on the clock of its events ({@code MPI_T_source_get_timestamp}). */
  public double seconds() {
    try (Call call = reply.tuning.call("MPI_T_source_get_timestamp")) {
      Block ticks = call.out();
      ToolInterface.check(call, EventCalls.sourceTime(reply.index, ticks.address()), name());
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
