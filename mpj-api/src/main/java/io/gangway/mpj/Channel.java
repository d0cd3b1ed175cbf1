package io.gangway.mpj;

import io.gangway.Codec;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.SendMode;
import io.gangway.Status;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's messages, as MPJ Express sends them. A message of objects begins with its
 * source and tag, because the future that receives it has no status.
 */
public final class Channel {
  /** Any source, and any tag. */
  public static final int ANY = -2;

  /** This is what {@code Shift} gives at a border in MPJ Express, which programs compare with. */
  public static final int NO_RANK = -1;

  static final int MOST_BYTES = Integer.MAX_VALUE - 16;

  /** MPJ Express sends up to this much without waiting for the receiver. */
  private static final int EAGER_BYTES = 128 << 10;

  /** Every library does so up to this much, except to the rank itself. */
  private static final int TINY_BYTES = 512;

  /** MPJ Express takes negative tags. So many of them travel as the library's highest. */
  private static final int NEGATIVE_TAGS = 4096;

  private static final int ENVELOPE = 2 * Integer.BYTES;

  private static final Codec BYTES =
      new Codec() {
        @Override
        public void encode(@Nullable Object value, OutputStream out) throws IOException {
          out.write((byte[]) Objects.requireNonNull(value));
        }

        @Override
        public Object decode(InputStream in) throws IOException {
          return in.readAllBytes();
        }

        @Override
        public int maxBytes() {
          return MOST_BYTES;
        }
      };

  public final Communicator comm;
  private final int self;
  private final int highestTag;

  /** The messages that were received early, to count their objects for a probe. */
  private final Queue<byte[]> counted = new ConcurrentLinkedQueue<>();

  // A loop uses the same buffer again and again. Threads that race here lose only time.
  private @Nullable Items lastSent;
  private @Nullable Items lastReceived;
  private Arrival lastArrival = Arrival.NONE;

  public Channel(Communicator comm) {
    this.comm = comm;
    self = comm.isInter() ? NO_RANK : comm.rank();
    highestTag = comm.maxTag() - NEGATIVE_TAGS;
    comm.setCodec(BYTES);
  }

  public int highestTag() {
    return highestTag;
  }

  /** Like {@link Items#of}, and quicker for the same arguments as last time. */
  public Items toSend(@Nullable Object buffer, int offset, int count, Layout layout) {
    Items items = lastSent;
    if (items == null || !items.is(buffer, offset, count, layout)) {
      items = Items.of(buffer, offset, count, layout);
      lastSent = items;
    }
    return items;
  }

  /** The same for {@link Items#room}. */
  public Items toReceive(@Nullable Object buffer, int offset, int count, Layout layout) {
    Items items = lastReceived;
    if (items == null || !items.is(buffer, offset, count, layout)) {
      items = Items.room(buffer, offset, count, layout);
      lastReceived = items;
    }
    return items;
  }

  private static int rank(int given) {
    return given == ANY ? Communicator.ANY_SOURCE : given == NO_RANK ? Communicator.NO_RANK : given;
  }

  private int tag(int given) {
    return given >= 0 && given <= highestTag ? given : unusualTag(given);
  }

  private int unusualTag(int given) {
    if (given > highestTag || given < -NEGATIVE_TAGS) {
      throw new IllegalArgumentException(
          "this library has no tag %d: use %d to %d".formatted(given, -NEGATIVE_TAGS, highestTag));
    }
    return given == ANY ? Communicator.ANY_TAG : highestTag - given;
  }

  private Arrival arrival(Status status, int elements) {
    int tag = status.tag() > highestTag ? highestTag - status.tag() : status.tag();
    if (status.source() < 0) {
      return Arrival.FROM_NO_RANK;
    }
    Arrival arrival = lastArrival;
    if (arrival.source() != status.source()
        || arrival.tag() != tag
        || arrival.bytes() != status.byteSize()
        || arrival.elements() != elements) {
      arrival = new Arrival(status.source(), tag, status.byteSize(), elements, false);
      lastArrival = arrival;
    }
    return arrival;
  }

  /** Whether the send must return without its receiver, which the library might not do. */
  private boolean goesOnAlone(Items items, int to, SendMode mode) {
    long bytes = items.bytes();
    return mode == SendMode.BUFFERED
        || (mode == SendMode.STANDARD
            && (items.sizesItself()
                || (bytes <= EAGER_BYTES && (bytes > TINY_BYTES || to == self))));
  }

  private Data outgoing(Items items, int tag, boolean copies) {
    if (items.sizesItself()) {
      byte[] bytes = Packing.pack(items, ENVELOPE);
      ByteBuffer.wrap(bytes).putInt(comm.rank()).putInt(tag);
      return Data.of(bytes);
    }
    return copies && items.elements > 0 ? items.layout.element.data(items.gather()) : items.flat();
  }

  public void send(
      @Nullable Object buffer,
      int offset,
      int count,
      Layout layout,
      int to,
      int tag,
      SendMode mode) {
    Data room = LoneNumber.roomFor(buffer, offset, count, layout);
    if (room == null || to == self || mode != SendMode.STANDARD) {
      send(toSend(buffer, offset, count, layout), to, tag, mode);
    } else {
      LoneNumber.load(buffer, offset);
      comm.send(room, rank(to), tag(tag));
    }
  }

  public void send(Items items, int to, int tag, SendMode mode) {
    Data view = items.view;
    if (view != null && mode == SendMode.STANDARD && items.bytes() <= TINY_BYTES && to != self) {
      comm.send(view, rank(to), tag(tag));
    } else if (goesOnAlone(items, to, mode)) {
      startSend(items, to, tag, mode);
    } else {
      comm.send(outgoing(items, tag, false), rank(to), tag(tag), mode);
    }
  }

  public Pending startSend(Items items, int to, int tag, SendMode mode) {
    boolean alone = goesOnAlone(items, to, mode);
    Data data = outgoing(items, tag, alone);
    if (!alone) {
      return Pending.of(comm.sendAsync(data, rank(to), tag(tag), mode), status -> Arrival.NONE);
    }
    Outbox.add(
        comm.sendAsync(data, rank(to), tag(tag)), data.byteSize(), mode == SendMode.BUFFERED);
    return Pending.done(Arrival.NONE);
  }

  public Arrival receive(
      @Nullable Object buffer, int offset, int count, Layout layout, int from, int tag) {
    Data room = LoneNumber.roomFor(buffer, offset, count, layout);
    if (room == null) {
      return receive(toReceive(buffer, offset, count, layout), from, tag);
    }
    Status status = comm.receive(room, rank(from), tag(tag));
    boolean whole = status.byteSize() == room.byteSize();
    if (whole) {
      LoneNumber.store(buffer, offset);
    }
    return arrival(status, whole ? 1 : 0);
  }

  public Arrival receive(Items items, int from, int tag) {
    Data view = items.view;
    if (view != null) {
      Status status = comm.receive(view, rank(from), tag(tag));
      return arrival(status, elements(status, items));
    } else if (!items.sizesItself() || from == NO_RANK || !counted.isEmpty()) {
      return startReceive(items, from, tag).await();
    }
    return unpack(comm.receiveArray(byte[].class, rank(from), tag(tag)), items);
  }

  public Pending startReceive(Items items, int from, int tag) {
    if (from == NO_RANK) {
      return Pending.done(Arrival.FROM_NO_RANK);
    } else if (items.sizesItself()) {
      byte[] early = findCounted(from, tag);
      return early != null && counted.remove(early)
          ? Pending.done(unpack(early, items))
          : Pending.of(
              comm.receiveObjectAsync(byte[].class, rank(from), tag(tag)),
              bytes -> unpack(bytes, items));
    }
    Data view = items.view;
    Object flat = view == null ? items.newArray(items.elements) : null;
    Data room = view != null ? view : items.layout.element.data(Objects.requireNonNull(flat));
    Pending pending =
        Pending.of(
            comm.receiveAsync(room, rank(from), tag(tag)),
            status -> {
              if (flat != null) {
                items.scatter(flat, elements(status, items));
              }
              return arrival(status, elements(status, items));
            });
    return flat == null ? pending : pending.needingItsEnding();
  }

  /** Sends and receives at once. The two may share their array. */
  public Arrival exchange(Items out, int to, int sendTag, Items in, int from, int tag) {
    if (out.view != null && in.view != null && !goesOnAlone(out, to, SendMode.STANDARD)) {
      Status status =
          comm.sendReceive(out.view, rank(to), tag(sendTag), in.view, rank(from), tag(tag));
      return arrival(status, elements(status, in));
    }
    Items copy = out.sizesItself() ? out : out.copy();
    Pending send = startSend(copy, to, sendTag, SendMode.STANDARD);
    Arrival arrival = receive(in, from, tag);
    send.await();
    return arrival;
  }

  private static int elements(Status status, Items items) {
    // The size of an element is a power of two, and a division would show in the latency.
    return (int) (status.byteSize() >> Integer.numberOfTrailingZeros(items.layout.element.bytes));
  }

  private static Arrival unpack(byte[] message, Items items) {
    Packing.unpackSized(message, ENVELOPE, items);
    return describe(message);
  }

  private static Arrival describe(byte[] message) {
    ByteBuffer head = ByteBuffer.wrap(message);
    int elements = Packing.elementsAt(message, ENVELOPE);
    return new Arrival(head.getInt(), head.getInt(), message.length, elements, false);
  }

  private byte @Nullable [] findCounted(int from, int tag) {
    for (byte[] message : counted) {
      Arrival early = describe(message);
      if ((from == ANY || from == early.source()) && (tag == ANY || tag == early.tag())) {
        return message;
      }
    }
    return null;
  }

  /** Describes the next message, or returns null if it does not wait and none is there. */
  public @Nullable Arrival probe(int from, int tag, boolean waits) {
    byte[] early = findCounted(from, tag);
    if (early != null) {
      return describe(early);
    }
    Optional<Status> found =
        waits ? Optional.of(comm.probe(rank(from), tag(tag))) : comm.tryProbe(rank(from), tag(tag));
    return found.map(status -> arrival(status, -1)).orElse(null);
  }

  /** Counts the objects of a message that a probe has found, which takes receiving it. */
  public int countObjects(Arrival probed) {
    if (findCounted(probed.source(), probed.tag()) == null) {
      comm.tryProbe(probed.source(), tag(probed.tag()))
          .filter(next -> next.byteSize() == probed.bytes())
          .ifPresent(
              next -> counted.add(comm.receiveArray(byte[].class, next.source(), next.tag())));
    }
    byte[] message = findCounted(probed.source(), probed.tag());
    if (message == null) {
      throw new IllegalStateException(
          "count a probed message's objects before you receive it, or use the receive's status");
    }
    return describe(message).elements();
  }
}
