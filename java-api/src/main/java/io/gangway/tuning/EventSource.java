package io.gangway.tuning;

import io.gangway.bridge.EventCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.tools.Reply;
import io.gangway.internal.tools.ToolInterface;

/** A part of the library that raises events, with its clock ({@code MPI_T_source_get_info}). */
public final class EventSource {
  private final Reply reply;

  EventSource(Reply reply) {
    this.reply = reply;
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
    return reply.numbers()[1] != 0;
  }

  /** Returns the time on the clock of its events ({@code MPI_T_source_get_timestamp}). */
  public double seconds() {
    try (Call call = reply.tuning().call("MPI_T_source_get_timestamp")) {
      return inSeconds(
          ToolInterface.ask(call, name(), out -> EventCalls.sourceTime(reply.index(), out)));
    }
  }

  double inSeconds(long ticks) {
    return (double) ticks / reply.numbers()[0];
  }

  @Override
  public String toString() {
    return name();
  }
}
