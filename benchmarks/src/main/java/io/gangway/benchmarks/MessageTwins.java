package io.gangway.benchmarks;

import java.nio.Buffer;

/** The C loops of {@code messages.c}. Counts are in doubles. */
final class MessageTwins {
  // The ways to wait, as loops.h numbers them. The last is only for several requests.
  static final int BLOCKING = 0;
  static final int POLLED = 1;
  static final int POLLED_ONE_BY_ONE = 2;

  private MessageTwins() {}

  static native void pingPong(Buffer buffer, int count, int style, int times);

  static native void stream(Buffer buffer, int count, int inFlight, int style, int times);

  static native void batch(Buffer buffer, int inFlight, int style, int times);

  static native void persistentPingPong(Buffer buffer, int count, int style, int times);

  static native void allReduce(Buffer input, Buffer result, int count, int style, int times);

  static native void broadcast(Buffer buffer, int count, int style, int times);

  static native void allToAll(Buffer input, Buffer result, int count, int style, int times);

  static native void completeOneByOne(int open);

  static native int threadLevel();

  static native long processCpuNanos();

  static native long pageFaults();
}
