package io.gangway.tuning;

import io.gangway.internal.core.Call;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A kind of event that an MPI 4 library can raise ({@code MPI_T_event_get_info}). */
public final class EventType extends Item {

  private final List<ValueType> elementTypes;

  EventType(Reply reply) {
    super(reply);
    elementTypes =
        IntStream.range(0, (int) reply.number(3)).mapToObj(i -> reply.type(4 + i)).toList();
  }

  /** Returns the type of each element of its events. */
  public List<ValueType> elementTypes() {
    return elementTypes;
  }

  /** Returns the elements' names; empty if the library gives none. */
  public List<String> elementNames() {
    return List.copyOf(labels.keySet());
  }

  /**
   * Starts collecting this type's events ({@code MPI_T_event_register_callback}).
   *
   * @param capacity how many may wait to be taken; more are dropped and counted
   */
  public EventQueue listen(int capacity) {
    return open(capacity, null);
  }

  /** Starts collecting the events of one communicator or other object of the type's binding. */
  public EventQueue listen(int capacity, Object owner) {
    return open(capacity, Objects.requireNonNull(owner));
  }

  private EventQueue open(int capacity, @Nullable Object owner) {
    try (Call call = tuning.call("MPI_T_event_register_callback")) {
      return tuning.keep(new EventQueue(call, this, objectAddress(call, owner), capacity));
    }
  }
}
