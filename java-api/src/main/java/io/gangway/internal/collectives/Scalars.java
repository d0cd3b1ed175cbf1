package io.gangway.internal.collectives;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Op;
import java.nio.ByteBuffer;

/** A thread's room for reducing one number without allocating. */
public final class Scalars {
  private static final ThreadLocal<Scalars> CURRENT = ThreadLocal.withInitial(Scalars::new);
  private static final int RESULT = Long.BYTES;

  private final ByteBuffer room = Buffers.bytes(2 * Long.BYTES);
  private final Data intInput = at(0, Datatype.INT);
  private final Data intResult = at(RESULT, Datatype.INT);
  private final Data longInput = at(0, Datatype.LONG);
  private final Data longResult = at(RESULT, Datatype.LONG);
  private final Data doubleInput = at(0, Datatype.DOUBLE);
  private final Data doubleResult = at(RESULT, Datatype.DOUBLE);

  private Data at(int offset, Datatype type) {
    return Data.of(room).slice(offset, type.size()).as(type);
  }

  public static int allReduce(Communicator comm, int value, Op op) {
    Scalars mine = CURRENT.get();
    mine.room.putInt(0, value);
    comm.allReduce(mine.intInput, mine.intResult, op);
    return mine.room.getInt(RESULT);
  }

  public static long allReduce(Communicator comm, long value, Op op) {
    Scalars mine = CURRENT.get();
    mine.room.putLong(0, value);
    comm.allReduce(mine.longInput, mine.longResult, op);
    return mine.room.getLong(RESULT);
  }

  public static double allReduce(Communicator comm, double value, Op op) {
    Scalars mine = CURRENT.get();
    mine.room.putDouble(0, value);
    comm.allReduce(mine.doubleInput, mine.doubleResult, op);
    return mine.room.getDouble(RESULT);
  }
}
