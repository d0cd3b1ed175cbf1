package io.gangway.bridge;

/** MPI_T's events ({@code tools_events.c}), in {@link ToolCalls}' terms. */
public final class EventCalls {
  private EventCalls() {}

  public static native int count(long count);

  /**
   * Replies with the verbosity, binding, the enumeration that names the elements or 0, the number
   * of elements, and each one's value type.
   */
  public static native int info(int index, long reply);

  public static native int countInCategory(int category, long count);

  public static native int inCategory(int category, int count, long indices);

  public static native int sourceCount(long count);

  public static native int sourceTime(int index, long ticks);

  /** Replies with the source's ticks per second, and whether its events are ordered. */
  public static native int sourceInfo(int index, long reply);

  /** Makes a ring, and registers the callback that fills it. */
  public static native int listen(int index, long object, int elements, int capacity, long ring);

  /** Moves the oldest event's source, time stamp and elements to {@code out}, a word each. */
  public static native boolean take(long ring, long out);

  /** Gets the hints of the ring's registration, or of its callback. */
  public static native int hints(long ring, boolean ofCallback, long info);

  /** Gives hints to both the registration and its callback. */
  public static native int setHints(long ring, long info);

  public static native long dropped(long ring);

  /** Ends the registration. The library frees the ring once no callback can run. */
  public static native int close(long ring);
}
