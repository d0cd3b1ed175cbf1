package io.gangway.tuning;

import io.gangway.internal.tools.Reply;

/** What variables and event types have in common. */
public abstract sealed class Item permits ControlVariable, PerformanceVariable, EventType {
  final Reply reply;

  Item(Reply reply) {
    this.reply = reply;
  }

  /** Returns the library's name for it. */
  public final String name() {
    return reply.name();
  }

  /** Returns the library's description, which may be empty or have several lines. */
  public final String description() {
    return reply.description();
  }

  /** Returns for whom it is meant. */
  public final Verbosity verbosity() {
    return reply.constant(0, Verbosity.values());
  }

  /** Returns the kind of object that it must be bound to. */
  public final Binding binding() {
    return reply.binding();
  }

  @Override
  public final String toString() {
    return reply.name();
  }
}
