package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.InteropCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.CollectiveHandle;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Observation;
import io.gangway.internal.quirks.Vendor;

/**
 * The library's own handles, for native code in this process. That code must use the same MPI
 * library, and call it only inside {@link Mpi#callNative}. A handle is valid until its object is
 * closed, and stays the object's: native code must not free it.
 *
 * <p>C code turns a C handle back with a cast, as in {@code (MPI_Comm)(intptr_t)handle}. A Fortran
 * handle is an {@code int} on every library, so it also suits JNA and Python.
 */
public final class NativeHandles {
  private NativeHandles() {}

  /** The {@code MPI_Comm}. */
  public static long toC(Communicator communicator) {
    return live(communicator.comm);
  }

  /** The {@code MPI_Group}. */
  public static long toC(Group group) {
    return live(group.group);
  }

  /** The {@code MPI_Datatype}. */
  public static long toC(Datatype type) {
    return live(type.type);
  }

  /** The {@code MPI_Op} of a reduction that is not a lambda. */
  public static long toC(Op op) {
    return live(inLibrary(op));
  }

  /** The {@code MPI_Win}. Gangway does not see the epochs that native code opens on it. */
  public static long toC(Window window) {
    return live(window.window);
  }

  /** The {@code MPI_File}. Gangway does not see a view that native code sets on it. */
  public static long toC(ParallelFile file) {
    return live(file.file);
  }

  /** The {@code MPI_Session}. */
  public static long toC(Session session) {
    return live(session.session);
  }

  /** The Fortran handle ({@code MPI_Comm_c2f}, {@code MPI_Comm_toint}). */
  public static int toFortran(Communicator communicator) {
    return convert(communicator.comm, "MPI_Comm_c2f", HandleKind.COMMUNICATOR);
  }

  /** The Fortran handle ({@code MPI_Group_c2f}, {@code MPI_Group_toint}). */
  public static int toFortran(Group group) {
    return convert(group.group, "MPI_Group_c2f", HandleKind.GROUP);
  }

  /** The Fortran handle ({@code MPI_Type_c2f}, {@code MPI_Type_toint}). */
  public static int toFortran(Datatype type) {
    return convert(type.type, "MPI_Type_c2f", HandleKind.DATATYPE);
  }

  /** The Fortran handle ({@code MPI_Op_c2f}, {@code MPI_Op_toint}). */
  public static int toFortran(Op op) {
    return convert(inLibrary(op), "MPI_Op_c2f", HandleKind.REDUCTION);
  }

  /** The Fortran handle ({@code MPI_Win_c2f}, {@code MPI_Win_toint}). */
  public static int toFortran(Window window) {
    return convert(window.window, "MPI_Win_c2f", HandleKind.WINDOW);
  }

  /** The Fortran handle ({@code MPI_File_c2f}, {@code MPI_File_toint}). */
  public static int toFortran(ParallelFile file) {
    return convert(file.file, "MPI_File_c2f", HandleKind.FILE);
  }

  /** The Fortran handle ({@code MPI_Session_c2f}, {@code MPI_Session_toint}). */
  public static int toFortran(Session session) {
    return convert(session.session, "MPI_Session_c2f", HandleKind.SESSION);
  }

  /**
   * Brings a live object of native code's to Java.
   *
   * <ul>
   *   <li>A {@link Group} or derived {@link Datatype} is copied. Close the copy.
   *   <li>A {@link Communicator}, {@link Op}, {@link Window}, {@link ParallelFile} or {@link
   *       Session} is borrowed. From now on, its errors are returned and do not abort. Closing the
   *       wrapper leaves the object to its owner, which must not free it earlier. A window must
   *       have no open epoch, and its bounds are {@link WindowBounds#DECLARED}.
   *   <li>A {@link Request} is taken over: Gangway completes it, and native code must not. Its
   *       status is empty, and its memory stays native code's to keep.
   * </ul>
   *
   * @param kind one of these classes
   */
  public static <T> T fromC(Class<T> kind, long handle) {
    try (Call call = Call.open("NativeHandles.fromC")) {
      HandleKind known = HandleKind.of(call, kind);
      return kind.cast(known.wrap(call, known.unsigned(handle), handle));
    }
  }

  /** Like {@link #fromC} ({@code MPI_Comm_f2c}, {@code MPI_Comm_fromint} and their relatives). */
  public static <T> T fromFortran(Class<T> kind, int handle) {
    try (Call call = Call.open("NativeHandles.fromFortran")) {
      HandleKind known = HandleKind.of(call, kind);
      return kind.cast(known.wrap(call, InteropCalls.fromFortran(known.ordinal(), handle), handle));
    }
  }

  /**
   * A number from the library's header, such as {@code MPI_ANY_SOURCE} or {@code
   * MPI_MAX_PORT_NAME}. They differ between libraries. This needs no running job.
   *
   * @throws IllegalArgumentException if Gangway does not know the name
   */
  public static long constant(String name) {
    Vendor.load();
    return Constants.value(name);
  }

  /** Tells a preloaded PMPI profiler how much to record; 0 is off ({@code MPI_Pcontrol}). */
  public static void setProfilingLevel(int level) {
    try (Call call = Call.open("MPI_Pcontrol")) {
      call.check(InteropCalls.profilingLevel(level));
    }
  }

  /** Native code can communicate through such an object, unseen. */
  private static void lend(Handle object) {
    if (object instanceof CommHandle || object instanceof CollectiveHandle) {
      Observation.observer().obscuring("NativeHandles");
    }
  }

  private static Handle inLibrary(Op op) {
    if (op.op.reducer != null) {
      throw new MpiException(
          "NativeHandles", ErrorClass.OP, "a reduction written in Java has no native handle");
    }
    return op.op;
  }

  private static long live(Handle object) {
    lend(object);
    try (Call call = Call.open("NativeHandles.toC")) {
      return object.live(call);
    }
  }

  private static int convert(Handle object, String operation, HandleKind kind) {
    lend(object);
    try (Call call = Call.open(operation)) {
      return InteropCalls.toFortran(kind.ordinal(), object.live(call));
    }
  }
}
