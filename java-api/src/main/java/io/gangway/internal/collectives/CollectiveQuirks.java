package io.gangway.internal.collectives;

import io.gangway.Blocks;
import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.Datatype;
import io.gangway.Library;
import io.gangway.Op;
import io.gangway.bridge.ReductionCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Libraries' faults in collectives that would give wrong results or hang, and their cures. */
public final class CollectiveQuirks {
  /** Enough to reach a library's vector instructions. */
  private static final int PROBE_BYTES = 256;

  /** By type, the operations that the library gets wrong, and their stand-ins. Under the gate. */
  private static final Map<Datatype, Map<Op, Op>> STAND_INS = new HashMap<>();

  private CollectiveQuirks() {}

  /** Asking the library for its name is slow, so it is asked once, when it first matters. */
  private static final class Known {
    static final boolean OPEN_MPI = Library.load().name().equals("Open MPI");
    static final boolean MPICH_4 =
        List.of("MPICH", "MVAPICH").contains(Library.load().name())
            && Library.load().version().startsWith("4.");
  }

  /**
   * Whether an uneven all-to-all in place must be sent from a copy instead. In Open MPI 4.1, a rank
   * that has nothing to exchange skips a tag, and later collectives hang. {@code MPI_Ialltoallw} in
   * MPICH 4.0 sizes its messages by the wrong rank's type.
   */
  public static boolean failsInPlace(Collective kind, Form form) {
    return form != Form.BLOCKING && (kind == Collective.ALLTOALLW || Known.OPEN_MPI);
  }

  /**
   * Whether a persistent gather, scatter or all-gather must take its v form. In MPICH 4.0 they all
   * move stale data at later starts, and the last also frees its datatype. MVAPICH 4.1 shares the
   * fault of the scatter.
   */
  public static boolean failsToRepeat(Form form) {
    return form == Form.PERSISTENT && Known.MPICH_4;
  }

  /**
   * Whether a partitioned message must be prepared anew for each start. From the second start on,
   * Open MPI 5.0 completes a send that is polled before all its partitions are ready.
   */
  public static boolean failsToRestartPartitions() {
    return Known.OPEN_MPI && Library.load().version().startsWith("5.");
  }

  /** A long {@code MPI_Reduce} in place crashes MPICH 4.0 unless the root is rank 0. */
  public static boolean failsToReduceInPlace(int root) {
    return root != 0 && Known.MPICH_4;
  }

  /**
   * Whether a partition counts as arrived only with the whole message. If the sender has more
   * partitions, which the receiver cannot know, Open MPI 5.0 checks only the first of those that
   * make up one of the receiver's.
   */
  public static boolean reportsPartitionsEarly() {
    return Known.OPEN_MPI;
  }

  /** {@code MPI_Allgatherv} in MPICH 4.0 ignores the displacement if there is only one rank. */
  public static boolean failsToPlace(Communicator comm, Blocks blocks) {
    return !comm.inter && comm.peers == 1 && blocks.size() == 1 && blocks.displacement(0) != 0;
  }

  /**
   * The operation, or a lambda for it if the library gets it wrong on this type. The vector code of
   * Open MPI 4.1.4 saturates sums of 8 and 16 bits where its scalar code wraps, and Debian's MPICH
   * 4.0.2 compares unsigned numbers as signed. Both depend on the build, so a local trial decides.
   */
  public static Op sound(Op op, Datatype type) {
    if (type.reducesPlainly || !type.isPredefined()) {
      return op;
    }
    try (Call call = Call.open("MPI_Reduce_local")) {
      Map<Op, Op> standIns = STAND_INS.computeIfAbsent(type, key -> findFaults(call, type));
      type.reducesPlainly = standIns.isEmpty();
      return standIns.getOrDefault(op, op);
    }
  }

  private static Map<Op, Op> findFaults(Call call, Datatype type) {
    int width = (int) type.size();
    boolean signed = type.equals(Datatype.INT8) || type.equals(Datatype.SHORT);
    Map<Op, Op> standIns = new HashMap<>();
    for (Op op : signed ? List.of(Op.SUM) : List.of(Op.SUM, Op.MIN, Op.MAX)) {
      Op.ItemReducer correct = (in, inOut, at) -> combine(op, width, in, inOut, at);
      Block input = call.reserve(PROBE_BYTES);
      Block result = call.reserve(PROBE_BYTES);
      ByteBuffer expected = Buffers.bytes(PROBE_BYTES);
      for (int at = 0; at < PROBE_BYTES; at++) {
        input.bytes().put(at, (byte) (signed ? 0x70 : 0xF0));
        result.bytes().put(at, (byte) 0x70);
        expected.put(at, (byte) 0x70);
      }
      for (int at = 0; at < PROBE_BYTES; at += width) {
        correct.combine(input.bytes(), expected, at);
      }
      call.check(
          ReductionCalls.reduceLocal(
              input.address(), result.address(), PROBE_BYTES / width, type.handle, op.handle));
      if (!expected.equals(result.bytes().slice(0, PROBE_BYTES))) {
        standIns.put(op, Op.ofItems(op.toString(), type::equals, correct).commutative());
      }
    }
    return standIns;
  }

  private static void combine(Op op, int width, ByteBuffer input, ByteBuffer inOut, int at) {
    long a = read(input, at, width);
    long b = read(inOut, at, width);
    long result =
        op.equals(Op.SUM) ? a + b : (Long.compareUnsigned(a, b) < 0) == op.equals(Op.MIN) ? a : b;
    switch (width) {
      case Byte.BYTES -> inOut.put(at, (byte) result);
      case Short.BYTES -> inOut.putShort(at, (short) result);
      case Integer.BYTES -> inOut.putInt(at, (int) result);
      default -> inOut.putLong(at, result);
    }
  }

  /** Extending the sign keeps the order of unsigned numbers. */
  private static long read(ByteBuffer buffer, int at, int width) {
    return switch (width) {
      case Byte.BYTES -> buffer.get(at);
      case Short.BYTES -> buffer.getShort(at);
      case Integer.BYTES -> buffer.getInt(at);
      default -> buffer.getLong(at);
    };
  }
}
