package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.Window.Flavor;
import io.gangway.WindowBounds;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.CollectiveHandle;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A window, with the parts that check and keep its accesses. Guarded by the gate. */
public final class WindowHandle extends CollectiveHandle {
  /** One rank's memory, which the borrower may touch for as long as the window's lease lasts. */
  public record Loan(MemoryLease lease, long address, long bytes, int unit) {}

  public final int rank;
  public final int size;
  public final Flavor flavor;
  public final WindowTargets targets;
  public final WindowRegions regions = new WindowRegions(this);
  public final WindowEpochs epochs;
  final PendingAccesses pending;

  /** Where the memory starts, for the ranks whose memory is in this process. */
  final Map<Integer, Long> addresses = new HashMap<>();

  private final MemoryLease.Owner lease = new MemoryLease.Owner();

  /** Whether Gangway itself must swap 8 bytes in this rank's memory. */
  boolean swapsOwnLongs;

  /** Runs the freeing, after whatever must come first. */
  public Consumer<Runnable> aroundFree = Runnable::run;

  WindowHandle(long handle, int rank, int size, Flavor flavor, WindowBounds bounds) {
    super(ErrorClass.WINDOW);
    this.rank = rank;
    this.size = size;
    this.flavor = flavor;
    targets = new WindowTargets(this, bounds == WindowBounds.UNCHECKED);
    pending = new PendingAccesses(size);
    epochs = new WindowEpochs(this);
    opened(handle);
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
      return new Loan(lease.lend(), address, targets.sizes[owner], targets.units[owner]);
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
      throw Errors.refuse(
          operation, ErrorClass.RANK, "there is no rank " + peer + ": use 0 to " + (size - 1));
    }
  }

  public GroupHandle group() {
    try (Call call = Call.open("MPI_Win_get_group")) {
      return GroupHandle.fetch(call, out -> WindowCalls.group(live(call), out));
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
