package io.gangway.tuning;

import io.gangway.internal.tools.Reply;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A kind of event that an MPI 4 library can raise ({@code MPI_T_event_get_info}). */
public final class EventType extends Item {
  private final List<ValueType> elementTypes;
  private final List<String> elementNames;

  EventType(Reply reply) {
    super(reply);
    elementTypes =
        IntStream.range(0, (int) reply.numbers()[3])
            .mapToObj(i -> reply.constant(4 + i, ValueType.values()))
            .toList();
    elementNames = List.copyOf(reply.enumeration().keySet());
  }

  /** Returns the type of each element of its events. */
  public List<ValueType> elementTypes() {
    return elementTypes;
  }

  /** Returns the elements' names; empty if the library gives none. */
  public List<String> elementNames() {
    return elementNames;
  }

  /**
   * Starts collecting this type's events ({@code MPI_T_event_register_callback}).
   *
   * @param capacity how many may wait to be taken; more are dropped and counted
   */
  public EventQueue listen(int capacity) {
    return new EventQueue(this, null, capacity);
  }

  /** Starts collecting the events of one communicator or other object of the type's binding. */
  public EventQueue listen(int capacity, Object owner) {
    return new EventQueue(this, Objects.requireNonNull(owner), capacity);
  }
}
