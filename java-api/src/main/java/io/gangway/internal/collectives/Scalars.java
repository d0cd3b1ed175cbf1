package io.gangway.internal.collectives;

import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.Wrapping;
import java.nio.ByteBuffer;

/** A thread's room for reducing one number without allocating. */
public final class Scalars {
  private static final ThreadLocal<Scalars> CURRENT = ThreadLocal.withInitial(Scalars::new);
  private static final int RESULT = Long.BYTES;

  private final ByteBuffer room = NativeMemory.buffer(2 * Long.BYTES);
  private final Span intInput = at(0, TypeHandle.INT);
  private final Span intResult = at(RESULT, TypeHandle.INT);
  private final Span longInput = at(0, TypeHandle.LONG);
  private final Span longResult = at(RESULT, TypeHandle.LONG);
  private final Span doubleInput = at(0, TypeHandle.DOUBLE);
  private final Span doubleResult = at(RESULT, TypeHandle.DOUBLE);

  private Span at(int offset, TypeHandle type) {
    return Wrapping.buffer(room).slice(offset, type.size()).as(type);
  }

  public static int allReduce(CommCollectives blocking, int value, OpHandle op) {
    Scalars mine = CURRENT.get();
    mine.room.putInt(0, value);
    AllReduces.run(blocking, mine.intInput, mine.intResult, op);
    return mine.room.getInt(RESULT);
  }

  public static long allReduce(CommCollectives blocking, long value, OpHandle op) {
    Scalars mine = CURRENT.get();
    mine.room.putLong(0, value);
    AllReduces.run(blocking, mine.longInput, mine.longResult, op);
    return mine.room.getLong(RESULT);
  }

  public static double allReduce(CommCollectives blocking, double value, OpHandle op) {
    Scalars mine = CURRENT.get();
    mine.room.putDouble(0, value);
    AllReduces.run(blocking, mine.doubleInput, mine.doubleResult, op);
    return mine.room.getDouble(RESULT);
  }
}
