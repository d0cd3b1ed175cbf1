package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.Window.Flavor;
import io.gangway.WindowBounds;
import io.gangway.bridge.Constants;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.CollectiveHandle;
import io.gangway.internal.memory.Block;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A window, with the parts that check and keep its accesses. */
public final class WindowHandle extends CollectiveHandle {

  final WindowTargets targets;
  public final WindowRegions regions;
  public final WindowEpochs epochs;
  final PendingAccesses pending;

  /** Whether Gangway itself must swap 8 bytes in this rank's memory. */
  boolean swapsOwnLongs;

  /** Null if native code made the window, since MPI does not tell on which communicator. */
  final @Nullable CommHandle communicator;

  private final int rank;
  private final int size;
  private final Flavor flavor;

  /** Runs the freeing, after whatever must come first. */
  public Consumer<Runnable> aroundFree = Runnable::run;

  WindowHandle(@Nullable CommHandle comm, int rank, int size, Flavor flavor, WindowBounds bounds) {
    super(ErrorClass.WINDOW);
    this.communicator = comm;
    this.rank = rank;
    this.size = size;
    this.flavor = flavor;
    targets = new WindowTargets(rank, size, flavor == Flavor.DYNAMIC, bounds);
    regions = new WindowRegions(this);
    pending = new PendingAccesses(size);
    epochs = new WindowEpochs(this, size);
  }

  /** Frees the window together with the other ranks, unless that has been done. */
  @Override
  public void dispose() {
    String operation = "MPI_Win_free";
    if (isDisposed(operation)) {
      return;
    }
    try (Call call = Call.open(operation)) {
      epochs.requireNone(call.operation());
    }
    aroundFree.accept(
        () -> {
          try (Call call = Call.open(operation)) {
            epochs.requireNone(operation);
            long win = retire(call);
            regions.revoke();
            call.checkBlocking(() -> borrowed ? 0 : WindowCalls.free(win));
            regions.release();
          }
        });
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return size;
  }

  public Flavor flavor() {
    return flavor;
  }

  public void declareMemory(int rank, long bytes, int displacementUnit) {
    try (Call call = Call.open("Window.declareMemory")) {
      live(call);
      if (flavor == Flavor.DYNAMIC || flavor == Flavor.SHARED) {
        throw call.refuse(ErrorClass.RMA_FLAVOR, "a " + flavor + " window takes no sizes");
      }
      targets.requireRank(call.operation(), rank);
      WindowFactory.requireShape(call.operation(), bytes, displacementUnit);
      if (rank != rank()) {
        targets.setMemory(rank, bytes, displacementUnit);
      }
    }
  }

  public GroupHandle group() {
    try (Call call = Call.open("MPI_Win_get_group")) {
      long win = live(call);
      return GroupHandle.fetch(call, out -> WindowCalls.group(win, out));
    }
  }

  public String name() {
    try (Call call = Call.open("MPI_Win_get_name")) {
      Block text = call.reserve(Constants.number("MPI_MAX_OBJECT_NAME") + 1);
      call.check(WindowCalls.name(live(call), text.address()));
      return text.asText();
    }
  }

  @Override
  public void windUp() {
    epochs.endAll();
  }

  @Override
  public String toString() {
    return "the window of " + size() + " ranks";
  }
}
