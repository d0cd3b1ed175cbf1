package io.gangway.benchmarks;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The C loops of {@code messages.c}. Counts are in doubles. */
final class MessageTwins {
  /** The messages in flight in {@link #stream}. */
  static final int WINDOW = 64;

  private MessageTwins() {}

  static native void pingPong(
      Buffer buffer, @Nullable Buffer home, int count, boolean polled, int times);

  static native void stream(Buffer buffer, int count, boolean polled, int times);

  static native void batch(Buffer buffer, boolean polled, int times);

  static native void persistentPingPong(Buffer buffer, int count, boolean polled, int times);

  static native void allReduce(Buffer input, Buffer result, int count, boolean polled, int times);

  static native void broadcast(Buffer buffer, int count, boolean polled, int times);

  static native void allToAll(Buffer input, Buffer result, int count, boolean polled, int times);

  static native void bareSend(int peer);

  static native void bareReceive(int peer);

  static native void bareStart(boolean send, int slot);

  static native void bareWaitAll();

  static native void bareAllReduce();

  static native long processCpuNanos();

  static native long pageFaults();
}
