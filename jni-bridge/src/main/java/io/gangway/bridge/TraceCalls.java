package io.gangway.bridge;

/**
 * Writes a trace's calls and totals ({@code trace.c}). A {@code track} is the address of the
 * calling thread's state, and a {@code kind} is a record's type with its flags and options.
 */
public final class TraceCalls {
  private TraceCalls() {}

  /**
   * Starts writing into a mapped file whose header places its areas.
   *
   * @param looking the name of a pause in which the tracer looks for a call's site
   * @param useCounter whether the processor's time stamp counter can be trusted
   * @param slow a call's site is always read from the stack if it takes this many nanoseconds, or
   *     follows as many outside MPI
   */
  public static native void open(long file, int looking, boolean useCounter, long slow);

  /** Drops all later records. */
  public static native void close();

  /** Returns the sequence numbers of a new communicator, or 0 if there is no memory. */
  public static native long newChannel(int id);

  /** Frees what {@link #newChannel} returned. */
  public static native void freeChannel(long channel);

  /** Notes when a start or a step begins. */
  public static native void mark(long track);

  /** Notes when a test begins, or with the name 0 a probe that does not wait. */
  public static native void test(long track, int name);

  /** Ends a test, or the probe of this name, which has found nothing. */
  public static native void endTest(long track, int probe);

  /**
   * Begins a call or adds to the open one. Returns its row of the totals above its open request.
   */
  public static native long enter(
      long track, int kind, int name, long channel, int peer, int tag, long bytes, int request);

  /** Begins a call that sends and receives. */
  public static native void exchange(
      long track,
      int name,
      long channel,
      int peer,
      int sendTag,
      long bytes,
      int source,
      int tag,
      long room);

  /** Ends the innermost call. */
  public static native void leave(
      long track, int kind, long channel, int peer, int tag, long bytes);

  /** Ends a request. A receive's bytes go to the row, unless that is 0. */
  public static native void complete(
      long track, int kind, int request, int row, long channel, int peer, int tag, long bytes);

  /** Ends a step of the progress engine. */
  public static native void stepped(long track);

  /** Takes back the sequence number and the bytes of a send that has failed. */
  public static native void unsend(long track, long channel, int peer, int tag);

  /** Records the beginning or end of a region, or a pause of the tracer. */
  public static native void note(long track, int type, int name, long time, long until);
}
