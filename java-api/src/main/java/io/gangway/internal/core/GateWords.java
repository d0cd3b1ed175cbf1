package io.gangway.internal.core;

import io.gangway.bridge.JobCalls;
import io.gangway.bridge.MemoryCalls;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The part of the {@link Gate} that is in native memory, where the shim reaches it. */
public final class GateWords {
  private static final ByteBuffer WORDS =
      ByteBuffer.allocateDirect(128).alignedSlice(64).order(ByteOrder.nativeOrder());

  // As in gate.h.
  private static final int HOLDER = 0;
  private static final int WANTED = 4;

  private GateWords() {}

  /** Tells the shim where the words are. */
  public static void share() {
    JobCalls.shareGate(MemoryCalls.addressOf(WORDS));
  }

  /** Makes the shim's polling loops end, unless this is 0. */
  static void setWanted(int urgency) {
    WORDS.putInt(WANTED, urgency);
  }

  /** Who holds a gate that the shim may lend. Most programs never load this. */
  static final class Holder {
    private static final VarHandle WORD =
        MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    static {
      // The first use of a variable handle allocates, which must not fail once threads queue.
      set(0);
      seize(-1);
    }

    private Holder() {}

    static boolean seize(int id) {
      return WORD.compareAndSet(WORDS, HOLDER, 0, id);
    }

    static void set(int id) {
      WORD.setRelease(WORDS, HOLDER, id);
    }

    static int get() {
      return WORDS.getInt(HOLDER);
    }
  }
}
