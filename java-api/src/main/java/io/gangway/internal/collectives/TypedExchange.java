package io.gangway.internal.collectives;

import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.bridge.CollectiveCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.bridge.WireTypeCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Caller;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.OpenRequests;
import io.gangway.internal.core.PersistentHandle;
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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An all-to-all in which each peer's part has its own memory and type: MPI's w forms. */
final class TypedExchange implements Attachment {
  private record Staged(Span data, Block block, boolean read, boolean written) {}

  /** The addresses that describe one direction to MPI. */
  private record Side(long base, long counts, long displacements, long types) {}

  private final Collective kind;
  private final boolean wide;
  private final List<Span> alive = new ArrayList<>();
  private final List<Staged> staged = new ArrayList<>();
  private final List<Runnable> releases = new ArrayList<>();

  private TypedExchange(Collective kind) {
    this.kind = kind;
    // MPICH 4.0's int form confuses the numbers of sources and destinations.
    this.wide =
        kind == Collective.NEIGHBOR_ALLTOALLW && Vendor.load().supports(Feature.LARGE_COUNTS);
  }

  /** Runs the exchange, in place if there is nothing to send, and returns as its form requires. */
  static @Nullable Object run(
      Collective kind,
      Form form,
      CommHandle comm,
      Span @Nullable [] send,
      int destinations,
      Span[] receive,
      int sources) {
    String operation = kind.function(form);
    List<Span> in = onePerPeer(operation, receive, sources);
    List<Span> out = send == null ? null : onePerPeer(operation, send, destinations);
    in.forEach(part -> part.requireWritable(operation));
    if (CollectiveCheck.isOn()) {
      return CollectiveCheck.around(
          CollectiveSummary.of(kind, form, comm, out, in), () -> start(kind, form, comm, out, in));
    }
    return start(kind, form, comm, out, in);
  }

  private static List<Span> onePerPeer(String operation, Span[] parts, int peers) {
    if (parts.length != peers) {
      throw Errors.refuse(
          operation, ErrorClass.COUNT, parts.length + " parts do not suit " + peers + " ranks");
    }
    return List.of(parts);
  }

  private static @Nullable Object start(
      Collective kind, Form form, CommHandle comm, @Nullable List<Span> send, List<Span> receive) {
    try (Call call = Call.open(kind.function(form))) {
      long handle = comm.live(call);
      if (form == Form.PERSISTENT) {
        Vendor.load().require(Feature.PERSISTENT_COLLECTIVES, call.operation());
      }
      TypedExchange held = new TypedExchange(kind);
      boolean handedOver = false;
      try {
        held.keep(comm);
        boolean inPlace =
            send == null
                && (form == Form.BLOCKING || !Quirk.TYPED_ALL_TO_ALL_IN_PLACE_FAILS.applies());
        Side in = held.describe(call, receive, part -> false, inPlace || kind.maySkipParts(), 0);
        Side out =
            inPlace
                ? new Side(Constants.IN_PLACE, in.counts, in.displacements, in.types)
                : held.describe(
                    call,
                    send == null ? receive : send,
                    part -> send == null || overlaps(part, receive),
                    true,
                    in.base);
        held.refill();
        if (form == Form.BLOCKING) {
          call.checkBlocking(() -> (int) -Math.min(0, held.call(form, out, in, handle)));
          held.succeeded(0);
          return null;
        }
        OpenRequests.admit(0);
        long started = Errors.result(held.call(form, out, in, handle), call.operation());
        RequestState request = new RequestState(call.operation(), RequestState.Kind.OTHER);
        long bytes = (send == null ? receive : send).stream().mapToLong(Span::byteSize).sum();
        request.address(comm, Caller.NONE, Caller.NONE, bytes);
        request.attachment = held;
        handedOver = true;
        return form == Form.ASYNC
            ? OpenRequests.started(request, started)
            : new PersistentHandle(request, started);
      } finally {
        if (!handedOver) {
          held.release();
        }
      }
    }
  }

  private long call(Form form, Side out, Side in, long comm) {
    return CollectiveCalls.exchange(
        kind.ordinal(),
        form.ordinal(),
        wide,
        out.base,
        out.counts,
        out.displacements,
        out.types,
        in.base,
        in.counts,
        in.displacements,
        in.types,
        comm);
  }

  /**
   * Stages one direction's parts and lays out their tables.
   *
   * @param copied which parts must be sent from a copy
   * @param otherBase the other direction's base, or 0 if this one is received
   */
  private Side describe(
      Call call, List<Span> parts, Predicate<Span> copied, boolean read, long otherBase) {
    int peers = parts.size();
    long[] addresses = new long[peers];
    long[] types = new long[peers];
    int[] items = new int[peers];
    Block counts = table(peers);
    for (int i = 0; i < peers; i++) {
      Span part = parts.get(i);
      part.type.live(call);
      types[i] = TypeHandle.BYTE.handle;

      if (part.bytes > 0) {
        boolean copy = copied.test(part);
        // A copy has no strides for a wire type to describe.
        boolean compacted = copy && WireType.describesStrides(part);
        items[i] = compacted ? (int) part.count : WireType.count(part);
        types[i] = compacted ? part.type.handle : WireType.of(part, call.operation());
        keep(compacted ? part.type : WireType.behind(part));
        Block block = copy ? Staging.stage(part, false) : Staging.stageMessage(part, false);
        if (block != null) {
          staged.add(new Staged(part, block, read, otherBase == 0));
          releases.add(() -> BlockPool.give(block));
        }
        addresses[i] = Staging.address(part, block);
      }
    }
    alive.addAll(parts);

    long lowest = Arrays.stream(addresses).filter(at -> at != 0).min().orElse(counts.address());
    // Libraries take equal bases for an attempt to work in place.
    long base = lowest == otherBase ? lowest - Long.BYTES : lowest;
    Block displacements = table(peers);
    Block handles = table(peers);
    for (int i = 0; i < peers; i++) {
      long displacement = addresses[i] == 0 ? 0 : addresses[i] - base;
      if (kind == Collective.ALLTOALLW && displacement != (int) displacement) {
        types[i] = displaced(call, items[i], types[i], displacement);
        items[i] = 1;
        displacement = 0;
      }
      put(displacements, i, displacement, kind == Collective.NEIGHBOR_ALLTOALLW);
      put(counts, i, items[i], wide);
      put(handles, i, types[i], Constants.HANDLE_BYTES == Long.BYTES);
    }
    return new Side(base, counts.address(), displacements.address(), handles.address());
  }

  private static void put(Block table, int index, long value, boolean asLong) {
    if (asLong) {
      table.longs().put(index, value);
    } else {
      table.ints().put(index, (int) value);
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
    Block made = call.out();
    call.check(
        DatatypeCalls.indexed(
            1, call.ints(count), false, call.longs(displacement), true, type, made.address()));
    long handle = made.asLong();
    releases.add(() -> WireTypeCalls.free(handle));
    call.check(DatatypeCalls.commit(handle, call.reserve(2 * Long.BYTES).address()));
    return handle;
  }

  private Block table(int peers) {
    Block block = BlockPool.take((long) peers * Long.BYTES);
    releases.add(() -> BlockPool.give(block));
    return block;
  }

  private void keep(Handle handle) {
    handle.retain();
    releases.add(handle::release);
  }

  @Override
  public void refill() {
    for (Staged part : staged) {
      if (part.read) {
        Staging.copyIn(part.data, part.block);
      }
    }
  }

  @Override
  public void succeeded(long received) {
    for (Staged part : staged) {
      if (part.written) {
        Staging.copyOut(part.data, part.block, 0, part.data.bytes);
      }
    }
  }

  @Override
  public void release() {
    releases.forEach(Runnable::run);
    alive.clear();
  }
}
