package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.CollectiveHandle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.windows.PendingAccesses;
import io.gangway.internal.windows.WindowEpochs;
import io.gangway.internal.windows.WindowFactory;
import io.gangway.internal.windows.WindowRegions;
import io.gangway.internal.windows.WindowTargets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the ranks of a communicator read and write without the owner's taking part ({@code
 * MPI_Win}). Accesses are in {@link RemoteAccess}, and the epochs that they need are in {@link
 * WindowSynchronization}.
 *
 * <pre>{@code
 * Window.create(world, Data.of(cells), WindowBounds.EXCHANGED).use(window -> {
 *   window.fence();
 *   window.put(Data.of(new double[] {1.5}), next, 0);
 *   window.fence();
 * });
 * }</pre>
 *
 * <p>Freeing waits for the other ranks, so a window is not {@code AutoCloseable}: call {@link #use}
 * or {@link #free}. Making one is collective.
 */
public final class Window extends CollectiveHandle implements RemoteAccess, WindowSynchronization {
  /** Where a window's memory comes from ({@code MPI_WIN_CREATE_FLAVOR}). */
  public enum Flavor {
    /** The program gave it to {@link Window#create}. */
    CREATED,
    /** The library provided it in {@link Window#allocate}. */
    ALLOCATED,
    /** The library provided it in {@link Window#allocateShared}. */
    SHARED,
    /** The program gives it to {@link Window#attach}. */
    DYNAMIC
  }

  public final WindowTargets targets;
  public final WindowRegions regions;
  public final WindowEpochs epochs;
  public final PendingAccesses origins;

  /** Whether Gangway itself must swap 8 bytes in this rank's memory. */
  public boolean swapsOwnLongs;

  /** Null if native code made the window, since MPI does not tell on which communicator. */
  public final @Nullable Communicator communicator;

  private final int rank;
  private final int size;
  private final Flavor flavor;
  private final Attributes attributes = new Attributes(this);

  public Window(@Nullable Communicator comm, int rank, int size, Flavor flavor, WindowBounds bounds) {
    this.communicator = comm;
    this.rank = rank;
    this.size = size;
    this.flavor = flavor;
    targets = new WindowTargets(rank, size, flavor == Flavor.DYNAMIC, bounds);
    regions = new WindowRegions(this);
    origins = new PendingAccesses(size);
    epochs = new WindowEpochs(this, size);
  }

  /**
   * Exposes native memory of the program's ({@code MPI_Win_create}), which stays alive until the
   * window is freed and valid afterwards. Displacements count the memory's items. A rank with
   * nothing to expose passes {@link Data#empty}.
   */
  public static Window create(Communicator comm, Data memory, WindowBounds bounds) {
    return create(comm, memory, WindowFactory.unitOf(memory.type), bounds, Map.of());
  }

  /** Like {@link #create(Communicator, Data, WindowBounds)}, with a unit in bytes and hints. */
  public static Window create(
      Communicator comm,
      Data memory,
      int displacementUnit,
      WindowBounds bounds,
      Map<String, String> hints) {
    long bytes = WindowRegions.exposedBytes("MPI_Win_create", memory);
    return WindowFactory.make(Flavor.CREATED, comm, memory, bytes, displacementUnit, bounds, hints);
  }

  /**
   * Exposes memory that the library provides, and can often reach faster ({@code
   * MPI_Win_allocate}). Displacements count its items. It is not zeroed; fill it through {@link
   * #memory()}.
   */
  public static Window allocate(Communicator comm, Datatype type, long count, WindowBounds bounds) {
    long bytes = WindowFactory.bytesOf("MPI_Win_allocate", type, count);
    return allocate(comm, bytes, WindowFactory.unitOf(type), bounds, Map.of());
  }

  /** Like {@link #allocate(Communicator, Datatype, long, WindowBounds)}, in bytes, with hints. */
  public static Window allocate(
      Communicator comm,
      long bytes,
      int displacementUnit,
      WindowBounds bounds,
      Map<String, String> hints) {
    return WindowFactory.make(
        Flavor.ALLOCATED, comm, Data.empty(), bytes, displacementUnit, bounds, hints);
  }

  /**
   * Allocates memory that every rank can also reach directly, through {@link #memory(int)} ({@code
   * MPI_Win_allocate_shared}). The ranks must be on one host: see {@link Communicator#splitShared}.
   * The memory is not zeroed. All ranks' bounds are known without a message.
   */
  public static Window allocateShared(Communicator comm, Datatype type, long count) {
    long bytes = WindowFactory.bytesOf("MPI_Win_allocate_shared", type, count);
    return allocateShared(comm, bytes, WindowFactory.unitOf(type), Map.of());
  }

  /** Like {@link #allocateShared(Communicator, Datatype, long)}, in bytes, with hints. */
  public static Window allocateShared(
      Communicator comm, long bytes, int displacementUnit, Map<String, String> hints) {
    return WindowFactory.make(
        Flavor.SHARED, comm, Data.empty(), bytes, displacementUnit, WindowBounds.DECLARED, hints);
  }

  /**
   * A window without memory until some is {@linkplain #attach attached} ({@code
   * MPI_Win_create_dynamic}). Displacements are addresses. Another rank's memory can be accessed
   * after {@link #exchangeRegions} or {@link #declareRegion}.
   */
  public static Window dynamic(Communicator comm) {
    return dynamic(comm, WindowBounds.DECLARED, Map.of());
  }

  /** Like {@link #dynamic(Communicator)}, with hints. The bounds are declared or unchecked. */
  public static Window dynamic(Communicator comm, WindowBounds bounds, Map<String, String> hints) {
    if (bounds != WindowBounds.DECLARED && bounds != WindowBounds.UNCHECKED) {
      throw Errors.refuse(
          "MPI_Win_create_dynamic",
          ErrorClass.ARGUMENT,
          "bounds cannot be " + bounds + " before there is memory: use DECLARED or UNCHECKED");
    }
    return WindowFactory.make(Flavor.DYNAMIC, comm, Data.empty(), 0, 1, bounds, hints);
  }

  /** Runs the body, then frees the window. If the body throws, every rank ends with status 1. */
  public void use(ScopeBody<Window> body) {
    runScope(this, body);
  }

  /**
   * Frees the window ({@code MPI_Win_free}). Collective. Every epoch must have ended. Does nothing
   * the second time.
   */
  public void free() {
    String operation = "MPI_Win_free";
    if (isDisposed(operation)) {
      return;
    }
    try (Call call = Call.open(operation)) {
      epochs.requireNone(call.operation());
    }
    attributes.deleteAllThen(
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

  /** This process's number in the window's group. */
  public int rank() {
    return rank;
  }

  /** The number of ranks. */
  public int size() {
    return size;
  }

  /** Where the memory comes from ({@code MPI_WIN_CREATE_FLAVOR}). */
  public Flavor flavor() {
    return flavor;
  }

  /**
   * This rank's memory, with its size and unit ({@code MPI_WIN_BASE}, {@code MPI_WIN_SIZE}, {@code
   * MPI_WIN_DISP_UNIT}). That of a dynamic window is empty.
   */
  public WindowMemory memory() {
    return memory(rank());
  }

  /** Any rank's memory in a shared window ({@code MPI_Win_shared_query}). */
  public WindowMemory memory(int rank) {
    return regions.memory(rank);
  }

  /**
   * Whether remote accesses and this rank's own reach one copy of the memory, as on all coherent
   * hardware ({@code MPI_WIN_MODEL}).
   */
  public boolean isUnified() {
    try (Call call = Call.open("MPI_Win_get_attr")) {
      Block unified = call.out();
      call.check(WindowCalls.isUnified(live(call), unified.address()));
      return unified.asInt() != 0;
    }
  }

  /** Says what another rank passed when the window was made, as the bounds for accesses to it. */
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

  /**
   * Adds native memory to a dynamic window ({@code MPI_Win_attach}), and keeps it alive.
   *
   * @return its address ({@code MPI_Get_address}), which other ranks use as the displacement
   */
  public long attach(Data memory) {
    return regions.attach(memory);
  }

  /** Withdraws memory that was attached ({@code MPI_Win_detach}). */
  public void detach(Data memory) {
    regions.detach(memory);
  }

  /**
   * Tells all ranks what each has attached now, as the bounds for accesses ({@code MPI_Allgather}
   * and {@code MPI_Allgatherv} on the window's communicator). Collective. Memory that is detached
   * later stays alive until the next exchange, so a late access cannot corrupt anything.
   *
   * @return for each rank, the addresses of its regions in the order of attaching
   */
  public long[][] exchangeRegions() {
    return regions.exchange();
  }

  /** Says that another rank has attached this region, as the bounds for accesses to it. */
  public void declareRegion(int rank, long address, long bytes) {
    regions.declare(rank, address, bytes);
  }

  /** The window's ranks ({@code MPI_Win_get_group}). */
  public Group group() {
    try (Call call = Call.open("MPI_Win_get_group")) {
      long win = live(call);
      return Group.fetch(call, out -> WindowCalls.group(win, out));
    }
  }

  /** The name that tools show ({@code MPI_Win_get_name}). */
  public String name() {
    try (Call call = Call.open("MPI_Win_get_name")) {
      Block text = call.reserve(Constants.number("MPI_MAX_OBJECT_NAME") + 1);
      call.check(WindowCalls.name(live(call), text.address()));
      return text.asText();
    }
  }

  /** Names the window on this rank ({@code MPI_Win_set_name}). */
  public void setName(String name) {
    try (Call call = Call.open("MPI_Win_set_name")) {
      long text = Hints.bounded(call, "the name", name, "MPI_MAX_OBJECT_NAME", ErrorClass.ARGUMENT);
      call.check(WindowCalls.setName(live(call), text));
    }
  }

  /** The hints that the library is using ({@code MPI_Win_get_info}). */
  public Map<String, String> hints() {
    try (Call call = Call.open("MPI_Win_get_info")) {
      long win = live(call);
      return Hints.fetch(call, out -> WindowCalls.hints(win, out));
    }
  }

  /** Gives new hints, which the library may ignore ({@code MPI_Win_set_info}). Collective. */
  public void setHints(Map<String, String> hints) {
    try (Call call = Call.open("MPI_Win_set_info");
        Hints info = Hints.neverNull(call, hints)) {
      long win = live(call);
      call.check(blocking(call, () -> WindowCalls.setHints(win, info.handle())));
    }
  }

  /** The program's own values on this window ({@code MPI_Win_set_attr} and its relatives). */
  public Attributes attributes() {
    return attributes;
  }

  @Override
  public void dispose() {
    free();
  }

  @Override
  public void windUp() {
    epochs.endAll();
  }

  @Override
  public ErrorClass errorClass() {
    return ErrorClass.WINDOW;
  }

  @Override
  public String toString() {
    return "the window of " + size() + " ranks";
  }
}
