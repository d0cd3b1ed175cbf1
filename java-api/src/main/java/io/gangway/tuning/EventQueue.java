package io.gangway.tuning;

import io.gangway.ErrorClass;
import io.gangway.bridge.EventCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.ToolInterface;
import io.gangway.internal.memory.Block;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

  // Guarded by the gate.
  private final Map<Integer, Optional<EventSource>> sources = new HashMap<>();
  private boolean closed;

  EventQueue(Call call, EventType type, long object, int capacity) {
    if (capacity < 1 || capacity > MOST_EVENTS) {
      throw call.refuse(
          ErrorClass.ARGUMENT, "the capacity is " + capacity + ", not from 1 to " + MOST_EVENTS);
    }
    if (type.elementTypes().contains(ValueType.OTHER)) {
      throw call.refuse(ErrorClass.TYPE, type + " has an element of an unknown type");
    }
    this.type = type;
    this.capacity = capacity;
    Block made = call.out();
    int elements = type.elementTypes().size();
    ToolInterface.check(
        call,
        EventCalls.listen(type.reply.index, object, elements, capacity, made.address()),
        type.name());
    ring = made.asLong();
  }

  /** Takes the events that wait, oldest first. It does not wait for one. */
  public List<Event> drain() {
    try (Call call = call("MPI_T_event_read")) {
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
      long element = Value.element(event.bytes(), (HEAD + elements.size()) * Long.BYTES, kind);
      elements.add(
          kind == ValueType.STRING
              ? new Value(Character.toString((int) element & 0xff))
              : new Value(kind, new long[] {element}, Map.of()));
    }
    Optional<EventSource> source =
        sources.computeIfAbsent(
            event.asInt(),
            index -> Reply.to(type.tuning, index, EventCalls::sourceInfo).map(EventSource::new));
    long ticks = event.longs().get(1);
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
    try (Call unused = call("MPI_T_event_set_dropped_handler")) {
      return EventCalls.dropped(ring);
    }
  }

  /**
   * Returns the hints that the library is using ({@code MPI_T_event_handle_get_info}, {@code
   * MPI_T_event_callback_get_info}).
   */
  public Map<String, String> hints() {
    try (Call call = call("MPI_T_event_handle_get_info")) {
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
    try (Call call = call("MPI_T_event_handle_set_info")) {
      long info = Hints.neverNull(call, hints);
      checked(call, EventCalls.setHints(ring, info));
    }
  }

  private int checked(Call call, int code) {
    ToolInterface.check(call, code, type.name());
    return code;
  }

  private Call call(String operation) {
    return Tuning.callUnless(() -> closed, "the queue of " + type, operation);
  }

  /** Stops collecting ({@code MPI_T_event_handle_free}). It may be repeated. */
  @Override
  public void close() {
    try (Call call = ToolInterface.call("MPI_T_event_handle_free")) {
      if (!closed && !ToolInterface.isFinished(call)) {
        EventCalls.close(ring);
      }
      closed = true;
      type.tuning.forget(this);
    }
  }
}
