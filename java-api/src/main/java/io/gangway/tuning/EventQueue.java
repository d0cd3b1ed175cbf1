package io.gangway.tuning;

import io.gangway.ErrorClass;
import io.gangway.bridge.EventCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.tools.Lifetime;
import io.gangway.internal.tools.Reading;
import io.gangway.internal.tools.Reply;
import io.gangway.internal.tools.ToolInterface;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The events of one type, kept in native memory until they are taken. No Java code runs inside the
 * library's callback, which may come on any thread or in a signal handler.
 */
public final class EventQueue implements AutoCloseable {
  private static final int MOST_EVENTS = 1 << 24;

  /** An event's source and time stamp come before its elements. */
  private static final int HEAD = 2;

  private final EventType type;
  private final int capacity;
  private final long ring;
  private final Lifetime lifetime;

  /** Guarded by the gate. */
  private final Map<Integer, Optional<EventSource>> sources = new HashMap<>();

  EventQueue(EventType type, @Nullable Object owner, int capacity) {
    this.type = type;
    this.capacity = capacity;
    Reply reply = type.reply;
    try (Call call = reply.tuning().call("MPI_T_event_register_callback")) {
      long object = reply.objectAddress(call, owner);
      if (capacity < 1 || capacity > MOST_EVENTS) {
        throw call.refuse(
            ErrorClass.ARGUMENT, "the capacity is " + capacity + ", not from 1 to " + MOST_EVENTS);
      }
      if (type.elementTypes().contains(ValueType.OTHER)) {
        throw call.refuse(ErrorClass.TYPE, type + " has an element of an unknown type");
      }
      int size = type.elementTypes().size();
      ring =
          ToolInterface.ask(
              call,
              type.name(),
              out -> EventCalls.listen(reply.index(), object, size, capacity, out));
      lifetime = reply.tuning().child("the queue of " + type, () -> EventCalls.close(ring));
    }
  }

  /** Takes the events that wait, oldest first. It does not wait for one. */
  public List<Event> drain() {
    try (Call call = lifetime.call("MPI_T_event_read")) {
      Block event = call.reserve((HEAD + type.elementTypes().size()) * Long.BYTES);
      List<Event> events = new ArrayList<>();
      while (events.size() < capacity && EventCalls.take(ring, event.address())) {
        events.add(decode(event));
      }
      return events;
    }
  }

  private Event decode(Block event) {
    List<Value> elements = new ArrayList<>();
    for (ValueType kind : type.elementTypes()) {
      long element = Reading.element(event.bytes, (HEAD + elements.size()) * Long.BYTES, kind);
      elements.add(
          kind == ValueType.STRING
              ? new Value(new Reading(kind, Character.toString((int) element & 0xff), Map.of()))
              : new Value(kind, element));
    }
    Optional<EventSource> source =
        sources.computeIfAbsent(
            event.asInt(),
            index ->
                Reply.to(type.reply.tuning(), index, EventCalls::sourceInfo).map(EventSource::new));
    long ticks = event.longs.get(1);
    return new Event(
        source.map(EventSource::name).orElse(""),
        source.map(known -> known.inSeconds(ticks)).orElse(Double.NaN),
        List.copyOf(elements));
  }

  /**
   * Returns how many events were lost: by the library ({@code MPI_T_event_set_dropped_handler}), to
   * a full queue, or because two threads raised one at the same instant.
   */
  public long dropped() {
    try (Call unused = lifetime.call("MPI_T_event_set_dropped_handler")) {
      return EventCalls.dropped(ring);
    }
  }

  /**
   * Returns the hints that the library is using ({@code MPI_T_event_handle_get_info}, {@code
   * MPI_T_event_callback_get_info}).
   */
  public Map<String, String> hints() {
    try (Call call = lifetime.call("MPI_T_event_handle_get_info")) {
      Map<String, String> all = new LinkedHashMap<>();
      for (boolean ofCallback : new boolean[] {false, true}) {
        all.putAll(
            Hints.fetch(call, info -> checked(call, EventCalls.hints(ring, ofCallback, info))));
      }
      return Collections.unmodifiableMap(all);
    }
  }

  /**
   * Gives the library hints, which it may ignore ({@code MPI_T_event_handle_set_info}, {@code
   * MPI_T_event_callback_set_info}).
   */
  public void setHints(Map<String, String> hints) {
    try (Call call = lifetime.call("MPI_T_event_handle_set_info")) {
      checked(call, EventCalls.setHints(ring, Hints.neverNull(call, hints)));
    }
  }

  private int checked(Call call, int code) {
    ToolInterface.check(call, code, type.name());
    return code;
  }

  /** Stops collecting ({@code MPI_T_event_handle_free}). It may be repeated. */
  @Override
  public void close() {
    lifetime.close("MPI_T_event_handle_free");
  }
}
