package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.InteropCalls;
import io.gangway.internal.Call;
import io.gangway.internal.Errors;
import java.util.function.LongToIntFunction;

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
    return live(communicator);
  }

  /** The {@code MPI_Group}. */
  public static long toC(Group group) {
    return live(group);
  }

  /** The {@code MPI_Datatype}. */
  public static long toC(Datatype type) {
    return live(type);
  }

  /** The {@code MPI_Op} of a predefined reduction. */
  public static long toC(Op op) {
    return live(predefined(op));
  }

  /** The {@code MPI_Win}. Gangway does not see the epochs that native code opens on it. */
  public static long toC(Window window) {
    return live(window);
  }

  /** The {@code MPI_File}. Gangway does not see a view that native code sets on it. */
  public static long toC(ParallelFile file) {
    return live(file);
  }

  /** The {@code MPI_Session}. */
  public static long toC(Session session) {
    return live(session);
  }

  /** The Fortran handle ({@code MPI_Comm_c2f}, {@code MPI_Comm_toint}). */
  public static int toFortran(Communicator communicator) {
    return convert(communicator, "MPI_Comm_c2f", InteropCalls::fortranCommunicator);
  }

  /** The Fortran handle ({@code MPI_Group_c2f}, {@code MPI_Group_toint}). */
  public static int toFortran(Group group) {
    return convert(group, "MPI_Group_c2f", InteropCalls::fortranGroup);
  }

  /** The Fortran handle ({@code MPI_Type_c2f}, {@code MPI_Type_toint}). */
  public static int toFortran(Datatype type) {
    return convert(type, "MPI_Type_c2f", InteropCalls::fortranDatatype);
  }

  /** The Fortran handle ({@code MPI_Op_c2f}, {@code MPI_Op_toint}). */
  public static int toFortran(Op op) {
    return convert(predefined(op), "MPI_Op_c2f", InteropCalls::fortranOp);
  }

  /** The Fortran handle ({@code MPI_Win_c2f}, {@code MPI_Win_toint}). */
  public static int toFortran(Window window) {
    return convert(window, "MPI_Win_c2f", InteropCalls::fortranWindow);
  }

  /** The Fortran handle ({@code MPI_File_c2f}, {@code MPI_File_toint}). */
  public static int toFortran(ParallelFile file) {
    return convert(file, "MPI_File_c2f", InteropCalls::fortranFile);
  }

  /**
   * Wraps a live {@code MPI_Comm} of native code's. From now on, its errors are returned and do not
   * abort. Closing the wrapper leaves the communicator to its owner, which must not free it
   * earlier; take a {@link Communicator#duplicate()} to be independent of that.
   */
  public static Communicator communicatorFromC(long handle) {
    try (Call call = Call.open("NativeHandles.communicatorFromC")) {
      // C widens a handle that is an int with its sign.
      boolean narrow = Constants.HANDLE_BYTES == Integer.BYTES && handle == (int) handle;
      return borrow(call, narrow ? Integer.toUnsignedLong((int) handle) : handle, handle);
    }
  }

  /** Like {@link #communicatorFromC} ({@code MPI_Comm_f2c}, {@code MPI_Comm_fromint}). */
  public static Communicator communicatorFromFortran(int handle) {
    try (Call call = Call.open("MPI_Comm_f2c")) {
      return borrow(call, InteropCalls.communicatorOfFortran(handle), handle);
    }
  }

  /**
   * A number from the library's header, such as {@code MPI_ANY_SOURCE} or {@code
   * MPI_MAX_PORT_NAME}. They differ between libraries. This needs no running job.
   *
   * @throws IllegalArgumentException if Gangway does not know the name
   */
  public static long constant(String name) {
    Library.load();
    return Constants.value(name);
  }

  /** Tells a preloaded PMPI profiler how much to record; 0 is off ({@code MPI_Pcontrol}). */
  public static void setProfilingLevel(int level) {
    try (Call call = Call.open("MPI_Pcontrol")) {
      call.check(InteropCalls.profilingLevel(level));
    }
  }

  private static Op predefined(Op op) {
    if (!op.isPredefined()) {
      throw Errors.refuse(
          "NativeHandles", ErrorClass.OP, "a reduction written in Java has no native handle");
    }
    return op;
  }

  private static long live(Handle object) {
    try (Call call = Call.open("NativeHandles.toC")) {
      return object.live(call);
    }
  }

  private static int convert(Handle object, String operation, LongToIntFunction conversion) {
    try (Call call = Call.open(operation)) {
      return conversion.applyAsInt(object.live(call));
    }
  }

  private static Communicator borrow(Call call, long handle, long given) {
    if (handle == Constants.COMM_NULL || !InteropCalls.mayBeCommunicator(handle)) {
      throw call.refuse(
          ErrorClass.COMMUNICATOR,
          "0x"
              + Long.toHexString(given)
              + " is not the handle of a communicator of "
              + Library.load());
    }
    return Communicator.adopt(call, handle, Origin.BORROWED, null);
  }
}
