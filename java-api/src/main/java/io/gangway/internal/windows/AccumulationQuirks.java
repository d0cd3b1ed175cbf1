package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.TypeContents;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.DerivedTypes;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.ReductionFaults;
import io.gangway.internal.types.TypeHandle;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Cures for the built-in operations that {@link ReductionFaults#sound} finds faulty. An
 * accumulation cannot take a lambda in their place. Hold the gate.
 */
final class AccumulationQuirks {
  /** Shorter runs never reach a library's vector instructions. */
  private static final int VECTOR_BYTES = 16;

  private AccumulationQuirks() {}

  /** Throws if the library gets the operation wrong whatever the layout. */
  static void requireCurable(String operation, OpHandle op, TypeHandle element) {
    if (!op.equals(OpHandle.SUM) && isFaulty(op, element)) {
      throw Errors.refuse(
          operation,
          ErrorClass.UNSUPPORTED_OPERATION,
          "%s compares %s as signed in %s: use a signed type, or compareAndSwap in a loop"
              .formatted(Vendor.load(), element, op));
    }
  }

  /** Whether the library would add this many bytes of elements wrongly where they are adjacent. */
  static boolean mustSeparate(OpHandle op, TypeHandle element, long bytes) {
    return bytes >= VECTOR_BYTES && isFaulty(op, element);
  }

  private static boolean isFaulty(OpHandle op, TypeHandle element) {
    return !ReductionFaults.sound(op, element).isPredefined();
  }

  /** An order of the target's elements in which neighbours do not follow each other. */
  static int[] separatingOrder(TypeHandle targetType, long targetCount, TypeHandle element) {
    long[] offsets = offsets(targetType, targetCount, element);
    return IntStream.of(0, 1)
        .flatMap(
            parity ->
                IntStream.range(0, offsets.length)
                    .filter(i -> (Math.floorDiv(offsets[i], element.size()) & 1) == parity))
        .toArray();
  }

  /** A type whose one item is the elements of these items, in that order. Close it. */
  static TypeHandle inOrder(int[] order, TypeHandle type, long count, TypeHandle element) {
    long[] offsets = offsets(type, count, element);
    return DerivedTypes.indexed(
        TypeContents.Combiner.HINDEXED_BLOCK,
        element,
        new int[] {1},
        Arrays.stream(order).mapToLong(i -> offsets[i]).toArray());
  }

  private static long[] offsets(TypeHandle type, long count, TypeHandle element) {
    LongStream.Builder offsets = LongStream.builder();
    type.map.walk(
        0,
        count * type.size(),
        (offset, position, bytes) -> {
          for (long at = 0; at < bytes; at += element.size()) {
            offsets.add(offset + at);
          }
        });
    return offsets.build().toArray();
  }
}
