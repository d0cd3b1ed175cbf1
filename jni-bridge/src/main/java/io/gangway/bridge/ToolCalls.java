package io.gangway.bridge;

/**
 * MPI_T's start, control variables, enumerations and categories ({@code tools.c}). A {@code reply}
 * is the address of a zeroed {@code gw_reply}; an {@code object}, that of a handle, or 0. A reply
 * gives a verbosity, binding, type, scope or class as its position in the API's enum.
 */
public final class ToolCalls {
  private ToolCalls() {}

  /** The number that the header defines under this {@code MPI_T_ERR_} name. */
  public static int constant(String name) {
    return (int) Constants.found(name, lookUp(name));
  }

  private static native long lookUp(String name);

  public static native int initThread(boolean running);

  /** Stops a shared library that is loaded from ever being unloaded. */
  public static native void keepLoaded(long path);

  public static native int controlCount(long count);

  public static native int controlIndex(long name, long index);

  /** Replies with the verbosity, binding, enumeration or 0, value type and scope. */
  public static native int controlInfo(int index, long reply);

  public static native int controlOpen(int index, long object, long handle, long count);

  public static native int controlRead(long handle, long value);

  public static native int controlWrite(long handle, long value);

  public static native int controlClose(long handle);

  public static native int enumerationSize(long enumeration, long count);

  /** Replies with the item's value. */
  public static native int enumerationItem(long enumeration, int index, long reply);

  public static native int categoryCount(long count);

  public static native int categoryStamp(long stamp);

  /** Replies with the numbers of control variables, performance variables and categories. */
  public static native int categoryInfo(int index, long reply);

  public static native int categoryControls(int index, int count, long indices);

  public static native int categoryPerformances(int index, int count, long indices);

  public static native int categoryCategories(int index, int count, long indices);
}
