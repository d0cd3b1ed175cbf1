package io.gangway;

import io.gangway.bridge.WindowCalls;
import io.gangway.internal.collectives.CommCollectives;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.windows.WindowHandle;
import io.gangway.internal.windows.WindowRegions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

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
public final class Window implements RemoteAccess, WindowSynchronization {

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

  final WindowHandle window;
  private final Attributes attributes;
  private final Map<Integer, WindowMemory> accessors = new ConcurrentHashMap<>();

  Window(WindowHandle window) {
    this.window = window;
    this.attributes = new Attributes(window);
    window.aroundFree = attributes::deleteAllThen;
  }

  private static Window make(
      Flavor flavor,
      Communicator comm,
      Data memory,
      long bytes,
      int unit,
      WindowBounds bounds,
      Map<String, String> hints) {
    Window window =
        new Window(WindowHandle.make(flavor, comm.comm, memory.span, bytes, unit, bounds, hints));
    if (bounds == WindowBounds.EXCHANGED) {
      long[] all = new long[2 * window.size()];
      comm.allGather(Data.of(window.window.shape()), Data.of(all));
      for (int rank = 0; rank < window.size(); rank++) {
        window.declareMemory(rank, all[2 * rank], (int) all[2 * rank + 1]);
      }
    }
    window.window.requireRoom();
    return window;
  }

  /**
   * Exposes native memory of the program's ({@code MPI_Win_create}), which stays alive until the
   * window is freed and valid afterwards. Displacements count the memory's items. A rank with
   * nothing to expose passes {@link Data#empty}.
   */
  public static Window create(Communicator comm, Data memory, WindowBounds bounds) {
    return create(comm, memory, WindowRegions.unitOf(memory.span.type), bounds, Map.of());
  }

  /** Like {@link #create(Communicator, Data, WindowBounds)}, with a unit in bytes and hints. */
  public static Window create(
      Communicator comm,
      Data memory,
      int displacementUnit,
      WindowBounds bounds,
      Map<String, String> hints) {
    long bytes = WindowRegions.exposedBytes("MPI_Win_create", memory.span);
    return make(Flavor.CREATED, comm, memory, bytes, displacementUnit, bounds, hints);
  }

  /**
   * Exposes memory that the library provides, and can often reach faster ({@code
   * MPI_Win_allocate}). Displacements count its items. It is not zeroed; fill it through {@link
   * #memory()}.
   */
  public static Window allocate(Communicator comm, Datatype type, long count, WindowBounds bounds) {
    long bytes = WindowRegions.bytesOf("MPI_Win_allocate", type.type, count);
    return allocate(comm, bytes, WindowRegions.unitOf(type.type), bounds, Map.of());
  }

  /** Like {@link #allocate(Communicator, Datatype, long, WindowBounds)}, in bytes, with hints. */
  public static Window allocate(
      Communicator comm,
      long bytes,
      int displacementUnit,
      WindowBounds bounds,
      Map<String, String> hints) {
    return make(Flavor.ALLOCATED, comm, Data.empty(), bytes, displacementUnit, bounds, hints);
  }

  /**
   * Allocates memory that every rank can also reach directly, through {@link #memory(int)} ({@code
   * MPI_Win_allocate_shared}). The ranks must be on one host: see {@link Communicator#splitShared}.
   * The memory is not zeroed. All ranks' bounds are known without a message.
   */
  public static Window allocateShared(Communicator comm, Datatype type, long count) {
    long bytes = WindowRegions.bytesOf("MPI_Win_allocate_shared", type.type, count);
    return allocateShared(comm, bytes, WindowRegions.unitOf(type.type), Map.of());
  }

  /** Like {@link #allocateShared(Communicator, Datatype, long)}, in bytes, with hints. */
  public static Window allocateShared(
      Communicator comm, long bytes, int displacementUnit, Map<String, String> hints) {
    return make(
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
      throw new MpiException(
          "MPI_Win_create_dynamic",
          ErrorClass.ARGUMENT,
          "bounds cannot be " + bounds + " before there is memory: use DECLARED or UNCHECKED");
    }
    return make(Flavor.DYNAMIC, comm, Data.empty(), 0, 1, bounds, hints);
  }

  /** Runs the body, then frees the window. If the body throws, every rank ends with status 1. */
  public void use(ScopeBody<Window> body) {
    window.runScope(this, body);
  }

  /**
   * Frees the window ({@code MPI_Win_free}). Collective. Every epoch must have ended. Does nothing
   * the second time.
   */
  public void free() {
    window.dispose();
  }

  /** This process's number in the window's group. */
  public int rank() {
    return window.rank;
  }

  /** The number of ranks. */
  public int size() {
    return window.size;
  }

  /** Where the memory comes from ({@code MPI_WIN_CREATE_FLAVOR}). */
  public Flavor flavor() {
    return window.flavor;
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
    WindowHandle.Loan loan = window.lend(rank);
    return accessors.computeIfAbsent(rank, unused -> new WindowMemory(loan));
  }

  /**
   * Whether remote accesses and this rank's own reach one copy of the memory, as on all coherent
   * hardware ({@code MPI_WIN_MODEL}).
   */
  public boolean isUnified() {
    try (Call call = Call.open("MPI_Win_get_attr")) {
      return call.ask(out -> WindowCalls.isUnified(window.live(call), out)).asInt() != 0;
    }
  }

  /** Says what another rank passed when the window was made, as the bounds for accesses to it. */
  public void declareMemory(int rank, long bytes, int displacementUnit) {
    window.regions.declareMemory(rank, bytes, displacementUnit);
  }

  /**
   * Adds native memory to a dynamic window ({@code MPI_Win_attach}), and keeps it alive.
   *
   * @return its address ({@code MPI_Get_address}), which other ranks use as the displacement
   */
  public long attach(Data memory) {
    return window.regions.attach(memory.span);
  }

  /** Withdraws memory that was attached ({@code MPI_Win_detach}). */
  public void detach(Data memory) {
    window.regions.detach(memory.span);
  }

  /**
   * Tells all ranks what each has attached now, as the bounds for accesses ({@code MPI_Allgather}
   * and {@code MPI_Allgatherv} on the window's communicator). Collective. Memory that is detached
   * later stays alive until the next exchange, so a late access cannot corrupt anything.
   *
   * @return for each rank, the addresses of its regions in the order of attaching
   */
  public long[][] exchangeRegions() {
    return window.regions.exchange(CommCollectives::allGatherNumbers);
  }

  /** Says that another rank has attached this region, as the bounds for accesses to it. */
  public void declareRegion(int rank, long address, long bytes) {
    window.regions.declare(rank, address, bytes);
  }

  /** The window's ranks ({@code MPI_Win_get_group}). */
  public Group group() {
    return new Group(window.group());
  }

  /** The name that tools show ({@code MPI_Win_get_name}). */
  public String name() {
    return window.name();
  }

  /** Names the window on this rank ({@code MPI_Win_set_name}). */
  public void setName(String name) {
    try (Call call = Call.open("MPI_Win_set_name")) {
      call.check(WindowCalls.setName(window.live(call), call.name(name)));
    }
  }

  /** The hints that the library is using ({@code MPI_Win_get_info}). */
  public Map<String, String> hints() {
    try (Call call = Call.open("MPI_Win_get_info")) {
      return Hints.fetch(call, out -> WindowCalls.hints(window.live(call), out));
    }
  }

  /** Gives new hints, which the library may ignore ({@code MPI_Win_set_info}). Collective. */
  public void setHints(Map<String, String> hints) {
    try (Call call = Call.open("MPI_Win_set_info")) {
      long info = Hints.neverNull(call, hints);
      long win = window.live(call);
      call.check(window.blocking(call, () -> WindowCalls.setHints(win, info)));
    }
  }

  /** The program's own values on this window ({@code MPI_Win_set_attr} and its relatives). */
  public Attributes attributes() {
    return attributes;
  }

  @Override
  public String toString() {
    return window.toString();
  }
}
