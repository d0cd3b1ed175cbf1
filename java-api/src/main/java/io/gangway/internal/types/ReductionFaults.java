package io.gangway.internal.types;

import io.gangway.bridge.ReductionCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.NativeMemory;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the built-in operations that the library gets wrong, by trying them. */
public final class ReductionFaults {
  /** Enough to reach a library's vector instructions. */
  private static final int PROBE_BYTES = 256;

  /** By type, the operations that the library gets wrong, and their stand-ins. Under the gate. */
  private static final Map<TypeHandle, Map<OpHandle, OpHandle>> STAND_INS = new HashMap<>();

  private ReductionFaults() {}

  /**
   * The operation, or a lambda for it if the library gets it wrong on this type. The vector code of
   * Open MPI 4.1.4 saturates sums of 8 and 16 bits where its scalar code wraps, and Debian's MPICH
   * 4.0.2 compares unsigned numbers as signed. Both depend on the build, so a local trial decides.
   */
  public static OpHandle sound(OpHandle op, TypeHandle type) {
    if (type.reducesPlainly || !type.isPredefined()) {
      return op;
    }
    try (Call call = Call.open("MPI_Reduce_local")) {
      Map<OpHandle, OpHandle> standIns =
          STAND_INS.computeIfAbsent(type, key -> findFaults(call, type));
      type.reducesPlainly = standIns.isEmpty();
      return standIns.getOrDefault(op, op);
    }
  }

  private static Map<OpHandle, OpHandle> findFaults(Call call, TypeHandle type) {
    int width = (int) type.size();
    boolean signed = type.equals(TypeHandle.INT8) || type.equals(TypeHandle.SHORT);
    Map<OpHandle, OpHandle> standIns = new HashMap<>();
    for (OpHandle op :
        signed ? List.of(OpHandle.SUM) : List.of(OpHandle.SUM, OpHandle.MIN, OpHandle.MAX)) {
      OpHandle.ItemReducer correct = (in, inOut, at) -> combine(op, width, in, inOut, at);
      Block input = call.reserve(PROBE_BYTES);
      Block result = call.reserve(PROBE_BYTES);
      ByteBuffer expected = NativeMemory.buffer(PROBE_BYTES);
      for (int at = 0; at < PROBE_BYTES; at++) {
        input.bytes.put(at, (byte) (signed ? 0x70 : 0xF0));
        result.bytes.put(at, (byte) 0x70);
        expected.put(at, (byte) 0x70);
      }
      for (int at = 0; at < PROBE_BYTES; at += width) {
        correct.combine(input.bytes, expected, at);
      }
      call.check(
          ReductionCalls.tryOut(
              input.address(), result.address(), PROBE_BYTES / width, type.handle, op.handle));
      if (!expected.equals(result.bytes.slice(0, PROBE_BYTES))) {
        standIns.put(op, OpHandle.ofItems(op.toString(), type::equals, correct).commutative());
      }
    }
    return standIns;
  }

  private static void combine(OpHandle op, int width, ByteBuffer input, ByteBuffer inOut, int at) {
    long a = read(input, at, width);
    long b = read(inOut, at, width);
    long result =
        op.equals(OpHandle.SUM)
            ? a + b
            : (Long.compareUnsigned(a, b) < 0) == op.equals(OpHandle.MIN) ? a : b;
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
