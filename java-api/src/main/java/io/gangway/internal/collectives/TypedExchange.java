package io.gangway.internal.collectives;

import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.bridge.CollectiveCalls;
import io.gangway.bridge.Constants;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.bridge.WireTypeCalls;
import io.gangway.internal.core.Attachment;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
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
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An all-to-all in which each peer's part has its own memory and type: MPI's w forms. */
final class TypedExchange implements Attachment {
  private record Staged(Span data, Block block, boolean read, boolean written) {}

  /** The addresses that describe one direction to MPI. */
  private record Tables(long base, long counts, long displacements, long types) {}

  private final CollectiveRunner runner;
  private final CollectiveKind kind;
  private final String operation;
  private final boolean wide;

  private final List<Staged> staged = new ArrayList<>();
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
    return CollectiveCheck.isOn()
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
      runner.comm.live(call);
      runner.admit(operation);
      call.atClose(this::releaseUnlessStarted);
      keep(runner.comm);
      boolean blocking = runner.form == Form.BLOCKING;
      boolean inPlace =
          send == null && (blocking || !Quirk.TYPED_ALL_TO_ALL_IN_PLACE_FAILS.applies());
      List<Span> sent = send == null ? receive : send;
      Tables in = describe(call, receive, part -> false, inPlace || kind.maySkipParts(), 0);
      Tables out =
          inPlace
              ? new Tables(Constants.IN_PLACE, in.counts, in.displacements, in.types)
              : describe(
                  call, sent, part -> send == null || overlaps(part, receive), true, in.base);
      refill();
      if (blocking) {
        call.checkBlocking(() -> (int) -Math.min(0, call(out, in)));
        succeeded(0);
        return null;
      }
      long request = Errors.result(call(out, in), operation);
      started = true;
      long bytes = sent.stream().mapToLong(part -> part.bytes).sum();
      return runner.started(operation, request, this, CollectiveRunner.NO_ROOT, bytes);
    }
  }

  private long call(Tables out, Tables in) {
    return CollectiveCalls.exchange(
        kind.ordinal(),
        runner.form.ordinal(),
        wide,
        out.base,
        out.counts,
        out.displacements,
        out.types,
        in.base,
        in.counts,
        in.displacements,
        in.types,
        runner.comm.handle);
  }

  /**
   * Stages one direction's parts and lays out their tables.
   *
   * @param copied which parts must be sent from a copy
   * @param otherBase the other direction's base, or 0 if this one is received
   */
  private Tables describe(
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
        types[i] = compacted ? part.type.handle : WireType.of(part, operation);
        keep(compacted ? part.type : WireType.behind(part));
        Block block = copy ? Staging.stage(part, false) : Staging.stageMessage(part, false);
        if (block != null) {
          staged.add(new Staged(part, block, read, otherBase == 0));
          releases.add(() -> BlockPool.give(block));
        }
        addresses[i] = Staging.address(part, block);
      }
    }
    releases.add(() -> Reference.reachabilityFence(parts));

    long lowest = Arrays.stream(addresses).filter(at -> at != 0).min().orElse(counts.address());
    // Libraries take equal bases for an attempt to work in place.
    long base = lowest == otherBase ? lowest - Long.BYTES : lowest;
    Block displacements = table(peers);
    Block handles = table(peers);
    for (int i = 0; i < peers; i++) {
      long displacement = addresses[i] == 0 ? 0 : addresses[i] - base;
      if (kind == CollectiveKind.ALLTOALLW && displacement != (int) displacement) {
        types[i] = displaced(call, items[i], types[i], displacement);
        items[i] = 1;
        displacement = 0;
      }
      put(displacements, i, displacement, kind == CollectiveKind.NEIGHBOR_ALLTOALLW);
      put(counts, i, items[i], wide);
      put(handles, i, types[i], Constants.HANDLE_BYTES == Long.BYTES);
    }
    return new Tables(base, counts.address(), displacements.address(), handles.address());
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
    long counts = call.ints(count);
    long places = call.longs(displacement);
    long handle =
        call.ask(out -> DatatypeCalls.indexed(1, counts, false, places, true, type, out)).asLong();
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

  private void releaseUnlessStarted() {
    if (!started) {
      release();
    }
  }

  @Override
  public void release() {
    releases.forEach(Runnable::run);
    releases.clear();
  }
}
