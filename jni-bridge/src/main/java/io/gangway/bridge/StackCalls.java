package io.gangway.bridge;

import org.jspecify.annotations.Nullable;

/** Finds where a thread is in the program's own code ({@code trace_stacks.c}). */
public final class StackCalls {
  /** What a {@link Namer} returns for code that is not the program's. */
  public static final int NOT_OURS = -1;

  private StackCalls() {}

  /** Gives places their ids. The shim asks about each once, on any thread. */
  public interface Namer {
    /** Names a frame, whose class is given as in {@code Ldemo/Heat;}. No line is -1. */
    int frame(String classSignature, String method, @Nullable String file, int line);

    /** Names the method that an entry of a class file's constant pool refers to. */
    int callee(byte[] constantPool, int index);
  }

  /** Returns whether the JVM lets native code read stacks. */
  public static native boolean start(Namer namer);

  /** The id of the thread's innermost frame of the program's, or 0. It waits for a safepoint. */
  public static native int site(Thread thread);
}
