package mpi;

import io.gangway.Data;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Window;
import io.gangway.WindowBounds;
import java.nio.Buffer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Memory that other ranks read and write without this rank taking part: {@code MPI_Win}. Sizes and
 * displacement units count elements of the base buffer, and all buffers must be direct.
 */
public final class Win implements Freeable {

  /** The value of a null window's handle. */
  public static final int WIN_NULL = 0;

  /** Asks for memory that only one-sided calls reach. */
  public static final int FLAVOR_PRIVATE = 0;

  /** Asks for memory that the ranks of one host share. */
  public static final int FLAVOR_SHARED = 1;

  private final Guard guard = new Guard(Errhandler.FATAL);
  private final AttributeTable attributes =
      new AttributeTable(AttributeTable.Kind.WINDOW, guard, this::live);
  private @Nullable Window window;

  /** Exposes the first {@code size} elements of a buffer: {@code MPI_Win_create}. */
  public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
    window =
        comm.query(
            c ->
                Window.create(
                    c,
                    exposed(base, size),
                    unit(base, dispUnit),
                    WindowBounds.UNCHECKED,
                    Info.hints(info)));
  }

  /**
   * Exposes memory that MPI allocates; {@code base} gives only the element's size: {@code
   * MPI_Win_allocate}, {@code MPI_Win_allocate_shared}.
   */
  public Win(int size, int dispUnit, Info info, Comm comm, Buffer base, int flavor)
      throws MPIException {
    window =
        comm.query(
            c ->
                switch (flavor) {
                  case FLAVOR_PRIVATE ->
                      Window.allocate(
                          c,
                          size * width(base),
                          unit(base, dispUnit),
                          WindowBounds.UNCHECKED,
                          Info.hints(info));
                  case FLAVOR_SHARED ->
                      Window.allocateShared(
                          c, size * width(base), unit(base, dispUnit), Info.hints(info));
                  default ->
                      throw new MpiException(
                          "MPI_Win_allocate", ErrorClass.ARGUMENT, "there is no flavor " + flavor);
                });
  }

  /** Makes a window to which memory is attached later: {@code MPI_Win_create_dynamic}. */
  public Win(Info info, Comm comm) throws MPIException {
    window = comm.query(c -> Window.dynamic(c, WindowBounds.UNCHECKED, Info.hints(info)));
  }

  /**
   * Adds the first {@code size} elements of a buffer to a dynamic window: {@code MPI_Win_attach}.
   */
  public void attach(Buffer base, int size) throws MPIException {
    run(w -> w.attach(exposed(base, size)));
  }

  /** Takes a buffer out of a dynamic window: {@code MPI_Win_detach}. */
  public void detach(Buffer base) throws MPIException {
    run(w -> w.detach(exposed(base, base.capacity())));
  }

  /** Returns the window's ranks: {@code MPI_Win_get_group}. */
  public Group getGroup() throws MPIException {
    return Group.of(query(Window::group));
  }

  /** Writes into a rank's window: {@code MPI_Put}. */
  public void put(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    run(
        w ->
            new Target(targetRank, targetDisp, targetCount, targetType)
                .put(Form.BLOCKING, w, Items.direct(origin, orgCount, orgType)));
  }

  /** Does {@link #put}, with a request for its local completion: {@code MPI_Rput}. */
  public final Request rPut(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return query(
        w ->
            new Request(
                guard,
                new Target(targetRank, targetDisp, targetCount, targetType)
                    .put(Form.ASYNC, w, Items.direct(origin, orgCount, orgType))));
  }

  /** Reads from a rank's window: {@code MPI_Get}. */
  public void get(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    run(
        w ->
            new Target(targetRank, targetDisp, targetCount, targetType)
                .get(Form.BLOCKING, w, Items.direct(origin, orgCount, orgType)));
  }

  /** Does {@link #get}, with a request for its local completion: {@code MPI_Rget}. */
  public final Request rGet(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return query(
        w ->
            new Request(
                guard,
                new Target(targetRank, targetDisp, targetCount, targetType)
                    .get(Form.ASYNC, w, Items.direct(origin, orgCount, orgType))));
  }

  /** Combines items into a rank's window: {@code MPI_Accumulate}. */
  public void accumulate(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    run(
        w ->
            new Target(targetRank, targetDisp, targetCount, targetType)
                .accumulate(Form.BLOCKING, w, Items.direct(origin, orgCount, orgType), op));
  }

  /** Does {@link #accumulate}, with a request for its local completion: {@code MPI_Raccumulate}. */
  public Request rAccumulate(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return query(
        w ->
            new Request(
                guard,
                new Target(targetRank, targetDisp, targetCount, targetType)
                    .accumulate(Form.ASYNC, w, Items.direct(origin, orgCount, orgType), op)));
  }

  /** Combines items into a rank's window and fetches what was there: {@code MPI_Get_accumulate}. */
  public void getAccumulate(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      Buffer resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    run(
        w ->
            new Target(targetRank, targetDisp, targetCount, targetType)
                .getAccumulate(
                    Form.BLOCKING,
                    w,
                    Items.direct(origin, orgCount, orgType),
                    Items.direct(resultAddr, resultCount, resultType),
                    op));
  }

  /**
   * Does {@link #getAccumulate}, with a request for its local completion: {@code
   * MPI_Rget_accumulate}.
   */
  public Request rGetAccumulate(
      Buffer origin,
      int orgCount,
      Datatype orgType,
      Buffer resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return query(
        w ->
            new Request(
                guard,
                new Target(targetRank, targetDisp, targetCount, targetType)
                    .getAccumulate(
                        Form.ASYNC,
                        w,
                        Items.direct(origin, orgCount, orgType),
                        Items.direct(resultAddr, resultCount, resultType),
                        op)));
  }

  /**
   * Replaces one item if it equals {@code compareAddr}, and fetches what was there: {@code
   * MPI_Compare_and_swap}.
   */
  public void compareAndSwap(
      Buffer origin,
      Buffer compareAddr,
      Buffer resultAddr,
      Datatype targetType,
      int targetRank,
      int targetDisp)
      throws MPIException {
    run(
        w ->
            w.compareAndSwap(
                one(origin, targetType),
                one(compareAddr, targetType),
                one(resultAddr, targetType),
                Codes.destination(targetRank),
                targetDisp));
  }

  /**
   * Combines one item into a rank's window and fetches what was there: {@code MPI_Fetch_and_op}.
   */
  public void fetchAndOp(
      Buffer origin, Buffer resultAddr, Datatype dataType, int targetRank, int targetDisp, Op op)
      throws MPIException {
    run(
        w ->
            w.fetchAndOp(
                op.equals(MPI.NO_OP) ? Data.empty() : one(origin, dataType),
                one(resultAddr, dataType),
                Codes.destination(targetRank),
                targetDisp,
                op.liveFor(dataType)));
  }

  /** Ends one epoch and begins the next, on all ranks: {@code MPI_Win_fence}. */
  public void fence(int assertion) throws MPIException {
    run(w -> w.fence(Codes.assertions(assertion)));
  }

  /** Begins accesses to a group of ranks: {@code MPI_Win_start}. */
  public void start(Group group, int assertion) throws MPIException {
    run(w -> w.start(group.live(), Codes.assertions(assertion)));
  }

  /** Finishes the accesses that {@link #start} began: {@code MPI_Win_complete}. */
  public void complete() throws MPIException {
    run(Window::complete);
  }

  /** Lets a group of ranks access this one: {@code MPI_Win_post}. */
  public void post(Group group, int assertion) throws MPIException {
    run(w -> w.post(group.live(), Codes.assertions(assertion)));
  }

  /** Waits for the ranks of {@link #post} to finish: {@code MPI_Win_wait}. */
  public void waitFor() throws MPIException {
    run(w -> Waits.runUninterrupted(w::await));
  }

  /** Tells whether the ranks of {@link #post} have finished: {@code MPI_Win_test}. */
  public boolean test() throws MPIException {
    return query(Window::test);
  }

  /**
   * Begins accesses to one rank, under {@link MPI#LOCK_EXCLUSIVE} or {@link MPI#LOCK_SHARED}:
   * {@code MPI_Win_lock}.
   */
  public void lock(int lockType, int rank, int assertion) throws MPIException {
    run(
        w -> {
          switch (lockType) {
            case MPI.LOCK_EXCLUSIVE -> w.lock(Codes.destination(rank), Codes.assertions(assertion));
            case MPI.LOCK_SHARED ->
                w.lockShared(Codes.destination(rank), Codes.assertions(assertion));
            default ->
                throw new MpiException(
                    "MPI_Win_lock", ErrorClass.LOCK_TYPE, "there is no lock type " + lockType);
          }
        });
  }

  /** Finishes the accesses to one rank: {@code MPI_Win_unlock}. */
  public void unlock(int rank) throws MPIException {
    run(w -> w.unlock(Codes.destination(rank)));
  }

  /** Takes a shared lock on every rank: {@code MPI_Win_lock_all}. */
  public void lockAll(int assertion) throws MPIException {
    run(w -> w.lockAll(Codes.assertions(assertion)));
  }

  /** Finishes the accesses that {@link #lockAll} began: {@code MPI_Win_unlock_all}. */
  public void unlockAll() throws MPIException {
    run(Window::unlockAll);
  }

  /** Makes local and remote views of this rank's memory agree: {@code MPI_Win_sync}. */
  public void sync() throws MPIException {
    run(Window::sync);
  }

  /** Completes the accesses to a rank at both ends: {@code MPI_Win_flush}. */
  public void flush(int targetRank) throws MPIException {
    run(w -> w.flush(Codes.destination(targetRank)));
  }

  /** Completes all accesses at both ends: {@code MPI_Win_flush_all}. */
  public void flushAll() throws MPIException {
    run(Window::flushAll);
  }

  /** Completes the accesses to a rank at this end: {@code MPI_Win_flush_local}. */
  public void flushLocal(int targetRank) throws MPIException {
    run(w -> w.flushLocal(Codes.destination(targetRank)));
  }

  /** Completes all accesses at this end: {@code MPI_Win_flush_local_all}. */
  public void flushLocalAll() throws MPIException {
    run(Window::flushLocalAll);
  }

  /** Chooses whether errors end the job or are thrown: {@code MPI_Win_set_errhandler}. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    run(unused -> guard.setHandler(errhandler));
  }

  /** Returns the error handler: {@code MPI_Win_get_errhandler}. */
  public Errhandler getErrhandler() throws MPIException {
    return query(unused -> guard.handler());
  }

  /**
   * Ends the job with this code if errors are fatal, and otherwise does nothing: {@code
   * MPI_Win_call_errhandler}.
   */
  public void callErrhandler(int errorCode) throws MPIException {
    run(unused -> guard.callHandler(errorCode));
  }

  /** Makes a key for attributes of windows: {@code MPI_Win_create_keyval}. */
  public static int createKeyval() throws MPIException {
    return AttributeTable.Kind.WINDOW.createKey();
  }

  /** Frees a key: {@code MPI_Win_free_keyval}. */
  public static void freeKeyval(int keyval) throws MPIException {
    AttributeTable.Kind.WINDOW.freeKey(keyval);
  }

  /** Stores a copy of a serialisable value: {@code MPI_Win_set_attr}. */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    attributes.set(keyval, value);
  }

  /**
   * Returns a copy of an attribute's value, or null; {@link MPI#WIN_SIZE} and {@link
   * MPI#WIN_DISP_UNIT} are in bytes: {@code MPI_Win_get_attr}.
   */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return switch (keyval) {
      case MPI.WIN_BASE -> query(w -> w.memory().address());
      case MPI.WIN_SIZE -> query(w -> Codes.narrow(w.memory().byteSize()));
      case MPI.WIN_DISP_UNIT -> query(w -> w.memory().displacementUnit());
      default -> attributes.get(keyval);
    };
  }

  /** Removes an attribute: {@code MPI_Win_delete_attr}. */
  public void deleteAttr(int keyval) throws MPIException {
    attributes.delete(keyval);
  }

  /** Frees the window on all ranks: {@code MPI_Win_free}. */
  @Override
  public void free() throws MPIException {
    run(Window::free);
    window = null;
  }

  /** Returns the hints in use: {@code MPI_Win_get_info}. */
  public Info getInfo() throws MPIException {
    return Info.of(query(Window::hints));
  }

  /** Gives the library hints: {@code MPI_Win_set_info}. */
  public void setInfo(Info info) throws MPIException {
    run(w -> w.setHints(Info.hints(info)));
  }

  /** Returns the window's name: {@code MPI_Win_get_name}. */
  public String getName() throws MPIException {
    return query(Window::name);
  }

  /** Names the window on this rank: {@code MPI_Win_set_name}. */
  public void setName(String name) throws MPIException {
    run(w -> w.setName(Codes.objectName(name)));
  }

  private Window live() {
    if (window == null) {
      throw Guard.isNull(ErrorClass.WINDOW, "The window");
    }
    return window;
  }

  private void run(Consumer<Window> call) throws MPIException {
    guard.run(() -> call.accept(live()));
  }

  private <R> R query(Function<Window, R> call) throws MPIException {
    return guard.get(() -> call.apply(live()));
  }

  private static Data exposed(Buffer base, int size) {
    Data whole = Memory.whole(Memory.direct(base));
    // Ranks that expose nothing often give the others' size with an empty buffer. Memory that they
    // cannot see makes that safe.
    return whole.count() == 0 && size > 0
        ? Data.allocate(whole.type(), size)
        : whole.slice(0, size);
  }

  private static long width(Buffer base) {
    return exposed(base, 0).type().size();
  }

  private static int unit(Buffer base, int elements) {
    return Codes.narrow(elements * width(base));
  }

  private static Data one(Buffer buffer, Datatype type) {
    return Memory.of(Memory.direct(buffer), 1, type);
  }
}
