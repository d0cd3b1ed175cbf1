package io.gangway.internal.trace;

import io.gangway.Peruse.Event;
import io.gangway.Peruse.Kind;
import io.gangway.bridge.MemoryCalls;
import io.gangway.bridge.PeruseCalls;
import io.gangway.internal.report.Ranks;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The ring that the shim's PERUSE callback writes: the trace's, or else one in memory while there
 * are subscribers. The static methods need the gate.
 */
public final class PeruseRing {
  private static final int HEADER_BYTES = 64;
  private static final int BYTES_WITHOUT_TRACE = 8 << 20;

  private static @Nullable Ring ring;
  private static int users;

  private PeruseRing() {}

  static void recordInto(Ring area) {
    ring = area;
    use(area);
  }

  /** Has the library report a communicator's events. Returns PERUSE's error code. */
  public static int watch(Channel channel, long handle) {
    int error = channel.watched ? 0 : PeruseCalls.watch(handle, channel.id);
    channel.watched = error == 0;
    return error;
  }

  /** Starts reading a communicator's events. Match it with a {@link #release}. */
  public static Cursor read(Channel channel) {
    Ring area = ring;
    if (area == null) {
      ByteBuffer memory = ByteBuffer.allocateDirect(HEADER_BYTES + BYTES_WITHOUT_TRACE);
      area = new Ring(memory.order(ByteOrder.LITTLE_ENDIAN), 0, HEADER_BYTES, BYTES_WITHOUT_TRACE);
      ring = area;
    }
    use(area);
    return new Cursor(area, channel.id);
  }

  /** Counts a reader out. With no reader and no trace, the callback returns at once. */
  public static void release() {
    if (users == 1) {
      stop();
    } else if (users > 1) {
      users--;
    }
  }

  /** Silences the callback, which may not call MPI once that is finalizing. */
  public static void stop() {
    if (users > 0) {
      users = 0;
      PeruseCalls.writeTo(0, 0, 0);
    }
  }

  private static void use(Ring area) {
    if (users++ == 0) {
      long address = MemoryCalls.addressOf(area.memory);
      PeruseCalls.writeTo(address + area.start, area.capacity, address + area.countAt);
    }
  }

  /** One reader's place. The writer never waits for it, and may overtake it. */
  public static final class Cursor {
    private static final Kind[] KINDS = Kind.values();

    private final Ring area;
    private final int channel;
    private long next;

    /** How many events were overwritten before this reader came to them. */
    public volatile long lost;

    private Cursor(Ring area, int channel) {
      this.area = area;
      this.channel = channel;
      next = written();
    }

    /** How many events there have been, on all communicators. */
    public long written() {
      VarHandle.acquireFence();
      long count = area.memory.getLong(area.countAt);
      VarHandle.acquireFence();
      return count;
    }

    /** Takes the next event before number {@code end}, and tells whether there was one. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread advances a cursor.
    public boolean advance(long end, Consumer<Event> listener) {
      if (next >= end) {
        return false;
      }
      ByteBuffer memory = area.memory;
      int at = area.offsetOf(next);
      long time = memory.getLong(at);
      int head = memory.getInt(at + Ring.HEAD);
      int comm = memory.getInt(at + 16);
      int peer = memory.getInt(at + 24);
      int tag = memory.getInt(at + 28);
      long bytes = memory.getLong(at + Ring.VALUE);
      long id = memory.getLong(at + Ring.SEQUENCE);
      long oldestWhole = written() - area.capacity + 1;
      if (next < oldestWhole) {
        lost += Math.min(oldestWhole, end) - next;
        next = Math.min(oldestWhole, end);
        return true;
      }
      next++;
      if (comm == channel) {
        boolean receives = (head & Format.PERUSE_RECEIVE) != 0;
        Kind kind = KINDS[(head & 0xff) - Format.FIRST_PERUSE];
        peer = peer == Format.WILDCARD ? Ranks.ANY_SOURCE : peer;
        tag = tag == Format.WILDCARD ? Ranks.ANY_TAG : tag;
        listener.accept(new Event(kind, time, id, receives, peer, tag, bytes));
      }
      return true;
    }
  }
}
