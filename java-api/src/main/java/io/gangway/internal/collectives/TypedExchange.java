package io.gangway.internal.collectives;

import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.bridge.CollectiveCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Observation;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.WireType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An all-to-all in which each peer's part has its own memory and type: MPI's w forms. */
final class TypedExchange implements Attachment {
  private final CollectiveRunner runner;
  private final CollectiveKind kind;
  private final String operation;
  private final boolean wide;
  private final List<Span> alive = new ArrayList<>();
  private final List<Runnable> copiesIn = new ArrayList<>();
  private final List<Runnable> copiesOut = new ArrayList<>();
  private final List<Runnable> releases = new ArrayList<>();
  private boolean started;

  TypedExchange(CollectiveRunner runner, CollectiveKind kind) {
    this.runner = runner;
    this.kind = kind;
    this.operation = kind.function(runner.form);
    // MPICH 4.0's int form confuses the numbers of sources and destinations.
    this.wide =
        kind == CollectiveKind.NEIGHBOR_ALLTOALLW && Vendor.load().supports(Feature.LARGE_COUNTS);
  }

  /** Runs the exchange, in place if there is nothing to send, and returns as its form requires. */
  @Nullable Object run(Span @Nullable [] send, int destinations, Span[] receive, int sources) {
    List<Span> in = onePerPeer(receive, sources);
    List<Span> out = send == null ? null : onePerPeer(send, destinations);
    in.forEach(part -> part.requireWritable(operation));
    if (Observation.VERIFIES) {
      CollectiveCheck.of(runner, kind, out, in).announce(out == null ? List.of() : out, in);
    }
    return CollectiveCheck.on
        ? CollectiveCheck.of(runner, kind, out, in).around(() -> start(out, in))
        : start(out, in);
  }

  private List<Span> onePerPeer(Span[] parts, int peers) {
    if (parts.length != peers) {
      throw Errors.refuse(
          operation, ErrorClass.COUNT, parts.length + " parts do not suit " + peers + " ranks");
    }
    return List.of(parts);
  }

  private @Nullable Object start(@Nullable List<Span> send, List<Span> receive) {
    try (Call call = Call.open(operation)) {
      runner.awaitDuplicate(operation);
      long comm = runner.comm.live(call);
      int form = runner.form.code();
      runner.admit(operation);
      call.atClose(this::releaseUnlessStarted);
      keep(runner.comm);
      boolean inPlace =
          send == null
              && (runner.form.called() == Form.BLOCKING
                  || !Quirk.TYPED_ALL_TO_ALL_IN_PLACE_FAILS.applies());
      List<Span> sent = send == null ? receive : send;
      Block in = describe(call, receive, part -> false, inPlace || kind.maySkipParts(), 0);
      Predicate<Span> copied = part -> send == null || overlaps(part, receive);
      long out = inPlace ? 0 : describe(call, sent, copied, true, in.asLong()).address();
      refill();
      LongSupplier exchange =
          () -> CollectiveCalls.exchange(kind.ordinal(), form, wide, out, in.address(), comm);
      if (runner.form == Form.BLOCKING) {
        call.checkBlocking(() -> (int) -Math.min(0, exchange.getAsLong()));
        succeeded(0);
        return null;
      }
      long bytes = sent.stream().mapToLong(part -> part.bytes).sum();
      RequestState request = runner.request(operation, CollectiveRunner.NO_ROOT, bytes);
      request.attachment = this;
      long handle = Errors.result(exchange.getAsLong(), operation);
      started = true;
      return runner.started(request, handle);
    }
  }

  /**
   * Stages one direction's parts, and describes them as {@link CollectiveCalls#exchange} needs.
   *
   * @param copied which parts must be sent from a copy
   * @param otherBase the other direction's base, or 0 if this one is received
   */
  private Block describe(
      Call call, List<Span> parts, Predicate<Span> copied, boolean read, long otherBase) {
    int peers = parts.size();
    long[] addresses = new long[peers];
    long[] types = new long[peers];
    long[] items = new long[peers];
    for (int i = 0; i < peers; i++) {
      Span part = parts.get(i);
      part.type.live(call);
      types[i] = TypeHandle.BYTE.handle;

      if (part.bytes > 0) {
        boolean copy = copied.test(part);
        // A copy has no strides for a wire type to describe.
        boolean compacted = copy && WireType.describesStrides(part);
        items[i] = compacted ? part.count : part.wireCount;
        types[i] = compacted ? part.type.handle : WireType.of(part, operation);
        keep(compacted ? part.type : WireType.behind(part));
        Block block = copy ? Staging.stage(part, false) : Staging.stageMessage(part, false);
        if (block != null) {
          releases.add(() -> BlockPool.give(block));
        }
        if (block != null && read) {
          copiesIn.add(() -> Staging.copyIn(part, block));
        }
        if (block != null && otherBase == 0) {
          copiesOut.add(() -> Staging.copyOut(part, block, 0, part.bytes));
        }
        addresses[i] = Staging.address(part, block);
      }
    }
    alive.addAll(parts);

    Block table = BlockPool.take((2 + 3L * peers) * Long.BYTES);
    releases.add(() -> BlockPool.give(table));
    long lowest = Arrays.stream(addresses).filter(at -> at != 0).min().orElse(table.address());
    // Libraries take equal bases for an attempt to work in place.
    long base = lowest == otherBase ? lowest - Long.BYTES : lowest;
    table.longs.put(0, base).put(1, peers);
    for (int i = 0; i < peers; i++) {
      long displacement = addresses[i] == 0 ? 0 : addresses[i] - base;
      if (kind == CollectiveKind.ALLTOALLW && displacement != (int) displacement) {
        types[i] = displaced(call, (int) items[i], types[i], displacement);
        items[i] = 1;
        displacement = 0;
      }
      put(table, 2, i, items[i], wide);
      put(table, 2 + peers, i, displacement, kind == CollectiveKind.NEIGHBOR_ALLTOALLW);
      put(table, 2 + 2 * peers, i, types[i], Constants.HANDLE_BYTES == Long.BYTES);
    }
    return table;
  }

  /** Writes to the array that starts at a word of the table. */
  private static void put(Block table, int word, int index, long value, boolean asLong) {
    if (asLong) {
      table.longs.put(word + index, value);
    } else {
      table.ints.put(2 * word + index, (int) value);
    }
  }

  /** Parts with gaps often interleave with what is received, as halos do, and MPI allows that. */
  private static boolean overlaps(Span part, List<Span> received) {
    return part.memory instanceof NativeMemory
        && part.stride == 0
        && part.type.map.gapless
        && received.stream().anyMatch(other -> other.bytes > 0 && Staging.mayOverlap(part, other));
  }

  /** A type that carries a displacement for which {@code MPI_Alltoallw}'s is too narrow. */
  private long displaced(Call call, int count, long type, long displacement) {
    long counts = call.ints(count);
    long places = call.longs(displacement);
    long handle =
        call.ask(out -> DatatypeCalls.indexed(1, counts, false, places, true, type, out)).asLong();
    releases.add(() -> DatatypeCalls.free(handle));
    call.check(DatatypeCalls.commit(handle, call.reserve(2 * Long.BYTES).address()));
    return handle;
  }

  private void keep(Handle handle) {
    handle.retain();
    releases.add(handle::release);
  }

  @Override
  public void refill() {
    copiesIn.forEach(Runnable::run);
  }

  @Override
  public void succeeded(long received) {
    copiesOut.forEach(Runnable::run);
  }

  private void releaseUnlessStarted() {
    if (!started) {
      release();
    }
  }

  @Override
  public void release() {
    releases.forEach(Runnable::run);
    alive.clear();
  }
}
