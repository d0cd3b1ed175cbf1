package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Window.Flavor;
import io.gangway.WindowBounds;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.communicators.Members;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.CollectiveHandle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.core.Observation;
import io.gangway.internal.memory.ArenaHold;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.Span;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A window, with the parts that check and keep its accesses. Guarded by the gate. */
public final class WindowHandle extends CollectiveHandle {
  /** One rank's memory, which the borrower may touch for as long as the window's lease lasts. */
  public record Loan(MemoryLease lease, long address, long bytes, int unit) {}

  public final int rank;
  public final int size;
  public final Flavor flavor;
  public final WindowRegions regions;
  public final WindowEpochs epochs;
  final PendingAccesses pending;

  /** Where the memory starts, for the ranks whose memory is in this process. */
  final Map<Integer, Long> addresses = new HashMap<>();

  /** Accessors get the lease from {@link #lend}, and {@link #dispose} ends it. */
  private final MemoryLease.Owner lease = new MemoryLease.Owner();

  /** Whether Gangway itself must swap 8 bytes in this rank's memory. */
  final boolean swapsOwnLongs;

  /** Whether the library copes with only one attached region. */
  final boolean holdsOneRegion;

  /** What has been learnt of its ranks, so that each epoch need not ask again. */
  private @Nullable Members members;

  /** Runs the freeing, after whatever must come first. */
  public Consumer<Runnable> aroundFree = Runnable::run;

  /** Takes charge of a window in which this rank's memory is at the given address. */
  private WindowHandle(
      Call call, long win, Flavor flavor, WindowBounds bounds, long base, long bytes, int unit) {
    super(ErrorClass.WINDOW);
    this.flavor = flavor;
    handle = win;
    call.check(WindowCalls.returnErrors(win));
    try (GroupHandle group = group()) {
      rank = group.rank().orElseThrow();
      size = group.size;
    }
    regions = new WindowRegions(this, bounds, bytes, unit);
    epochs = new WindowEpochs(this);
    pending = new PendingAccesses(size);
    swapsOwnLongs = Quirk.OWN_LONG_SWAP_CRASHES.applies() && swapsOverVader();
    holdsOneRegion = Quirk.UCX_LOSES_ATTACHED_REGIONS.applies() && name().startsWith("ucx window");
    addresses.put(rank, base);
    if (flavor == Flavor.SHARED) {
      findShared(call);
    }
    opened(win);
  }

  /** Makes a window. Only one of the flavour {@code CREATED} has memory of the program's. */
  public static WindowHandle make(
      Flavor flavor,
      CommHandle comm,
      Span memory,
      long bytes,
      int unit,
      WindowBounds bounds,
      Map<String, String> hints) {
    Objects.requireNonNull(bounds, "bounds");
    try (Call call = Call.open(function(flavor))) {
      long info = Hints.of(call, hints);
      WindowRegions.requireShape(call, bytes, unit);
      long ranks = comm.intraHandle(call);
      call.use(comm);
      ArenaHold whileMaking = memory.hold();
      call.atClose(() -> ArenaHold.release(whileMaking));
      int alignment = Quirk.UNALIGNED_WINDOWS_SHIFT.applies() ? 16 : 1;
      if (bytes > 0 && WindowRegions.addressOf(memory) % alignment != 0) {
        String fault = "this library misplaces accesses unless the memory starts at a multiple of ";
        String cure = "expose a whole buffer, not a slice";
        throw call.refuse(ErrorClass.BUFFER, fault + alignment + " bytes: " + cure);
      }
      boolean fits = SharedMemory.claim(call, flavor, comm.size(), bytes);
      if (!fits && flavor != Flavor.SHARED && bounds != WindowBounds.EXCHANGED) {
        // Nothing would tell the other ranks that this one has no memory.
        throw SharedMemory.noRoom(call.operation(), comm.rank());
      }
      Observation.meet(call.operation(), comm);
      long own = fits ? bytes : 1;
      int step = fits ? unit : SharedMemory.NO_ROOM_UNIT;
      long padded = flavor == Flavor.ALLOCATED ? (own + alignment - 1) & -alignment : own;
      Block base = call.out();
      Block made = call.out();
      base.longs.put(0, WindowRegions.addressOf(memory));
      int kind = flavor.ordinal();
      try {
        call.checkBlocking(
            () ->
                WindowCalls.make(kind, base.address(), padded, step, info, ranks, made.address()));
      } catch (MpiException failure) {
        throw explain(flavor, failure);
      }
      WindowHandle window =
          new WindowHandle(call, made.asLong(), flavor, bounds, base.asLong(), own, step);
      SharedMemory.take(window, base.asLong(), own);
      window.regions.communicator = comm;
      window.regions.publish(List.of(memory));
      if (Observation.VERIFIES) {
        Observation.observer().exposed(window, comm, flavor == Flavor.DYNAMIC ? -1 : own, step);
        // No access may be judged before every rank's size is known.
        Observation.meet(call.operation(), window);
      }
      return window;
    }
  }

  /** This rank's bytes and unit, as the library got them. */
  public long[] shape() {
    return new long[] {regions.sizes[rank], regions.units[rank]};
  }

  /** Frees a new window and throws, on every rank, if one of them had no room for its part. */
  public void requireRoom() {
    for (int peer = 0; peer < size; peer++) {
      if (regions.sizes[peer] == 1 && regions.units[peer] == SharedMemory.NO_ROOM_UNIT) {
        dispose();
        throw SharedMemory.noRoom(function(flavor), peer);
      }
    }
  }

  /** Wraps a window that native code made. */
  public static WindowHandle borrow(Call call, long handle) {
    Block answer = call.reserve(4 * Long.BYTES);
    call.check(WindowCalls.describe(handle, answer.address()));
    long[] facts = answer.asLongs(4);
    Flavor flavor = Flavor.values()[(int) facts[0]];
    WindowBounds bounds = WindowBounds.DECLARED;
    WindowHandle window =
        new WindowHandle(call, handle, flavor, bounds, facts[1], facts[2], (int) facts[3]);
    window.borrowed = true;
    return window;
  }

  private void findShared(Call call) {
    Block bytes = call.out();
    Block unit = call.out();
    Block base = call.out();
    for (int peer = 0; peer < size; peer++) {
      call.check(
          WindowCalls.sharedQuery(handle, peer, bytes.address(), unit.address(), base.address()));
      if (peer != rank) {
        addresses.put(peer, base.asLong());
        regions.set(peer, bytes.asLong(), Math.max(1, unit.asInt()));
      }
    }
  }

  private static String function(Flavor flavor) {
    return switch (flavor) {
      case CREATED -> "MPI_Win_create";
      case ALLOCATED -> "MPI_Win_allocate";
      case SHARED -> "MPI_Win_allocate_shared";
      case DYNAMIC -> "MPI_Win_create_dynamic";
    };
  }

  /** Libraries say only "invalid window" when none of their transports suits the ranks. */
  private static MpiException explain(Flavor flavor, MpiException failure) {
    String cure = "";
    if (flavor == Flavor.SHARED) {
      cure = "; the ranks must be able to share memory, as those from splitShared() can";
    } else if (failure.errorClass() == ErrorClass.WINDOW
        && Quirk.WINDOWS_CAN_LACK_A_TRANSPORT.applies()) {
      cure =
          "; no one-sided component suits these ranks: on Open MPI 4, set"
              + " OMPI_MCA_osc=sm,rdma,pt2pt, or use Window.allocate on one host; on the UCX layer,"
              + " set OMPI_MCA_osc=sm,ucx";
    }
    return Errors.refuse(failure.operation(), failure.errorClass(), failure.reason() + cure);
  }

  /**
   * That transport has no path to the rank itself. It runs the other ranks' swaps on the processor,
   * so this rank can do the same; a network card's would not be atomic with those.
   */
  private boolean swapsOverVader() {
    if (!name().startsWith("rdma window")) {
      return false;
    }
    try {
      String loaded = Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1);
      return loaded.contains("mca_btl_vader")
          && Stream.of("openib", "ugni", "uct")
              .noneMatch(card -> loaded.contains("mca_btl_" + card));
    } catch (IOException e) {
      return false;
    }
  }

  /** Frees the window together with the other ranks, unless that has been done. */
  @Override
  public void dispose() {
    String operation = "MPI_Win_free";
    if (isDisposed(operation)) {
      return;
    }
    try (Call unused = Call.open(operation)) {
      epochs.requireNone(operation);
    }
    aroundFree.accept(
        () -> {
          try (Call call = Call.open(operation)) {
            epochs.requireNone(operation);
            Observation.meet(operation, this);
            lease.closeView(call);
            long win = retire(call);
            lease.end();
            call.checkBlocking(() -> borrowed ? 0 : WindowCalls.free(win));
            regions.release();
          }
        });
  }

  public Loan lend(int owner) {
    try (Call call = Call.open("MPI_Win_shared_query")) {
      requireRank(call.operation(), owner);
      Long address = addresses.get(owner);
      if (address == null) {
        throw call.refuse(
            ErrorClass.RMA_FLAVOR, "only allocateShared() gives direct access to other ranks");
      }
      return new Loan(lease.lend(), address, regions.sizes[owner], regions.units[owner]);
    }
  }

  /** Whether there is a rank to act on, if the window and the rank are valid. */
  boolean isReal(String operation, int peer) {
    if (peer == Ranks.NO_RANK) {
      live(operation);
      return false;
    }
    requireRank(operation, peer);
    return true;
  }

  /** Throws unless the window is open and has this rank. */
  void requireRank(String operation, int peer) {
    live(operation);
    if (peer < 0 || peer >= size) {
      String reason = "there is no rank " + peer + ": use 0 to " + (size - 1);
      throw Errors.refuse(operation, ErrorClass.RANK, reason + Ranks.hint(peer, size));
    }
  }

  public GroupHandle group() {
    try (Call call = Call.open("MPI_Win_get_group")) {
      GroupHandle group =
          GroupHandle.fetch(call, members, false, out -> WindowCalls.group(live(call), out));
      members = group.members;
      return group;
    }
  }

  public String name() {
    try (Call call = Call.open("MPI_Win_get_name")) {
      return call.askText("MPI_MAX_OBJECT_NAME", out -> WindowCalls.name(live(call), out));
    }
  }

  @Override
  public void windUp() {
    epochs.endAll();
  }

  @Override
  public String toString() {
    return "the window of " + size + " ranks";
  }
}
