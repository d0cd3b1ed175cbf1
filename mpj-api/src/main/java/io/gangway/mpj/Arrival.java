package io.gangway.mpj;

/**
 * What is known of a message, with MPJ Express's ranks and tags.
 *
 * @param elements how many of the array's were received, or -1 after a probe
 */
public record Arrival(int source, int tag, long bytes, int elements, boolean cancelled) {
  /** What a send or a null request gives. */
  public static final Arrival NONE = new Arrival(Channel.ANY, Channel.ANY, 0, 0, false);

  static final Arrival FROM_NO_RANK = new Arrival(Channel.NO_RANK, Channel.ANY, 0, 0, false);
  static final Arrival CANCELLED = new Arrival(Channel.ANY, Channel.ANY, 0, 0, true);
}
