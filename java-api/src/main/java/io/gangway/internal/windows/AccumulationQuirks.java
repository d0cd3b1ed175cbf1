package io.gangway.internal.windows;

import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Library;
import io.gangway.Op;
import io.gangway.internal.collectives.CollectiveQuirks;
import io.gangway.internal.report.Errors;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Cures for the built-in operations that {@link CollectiveQuirks#sound} finds faulty. An
 * accumulation cannot take a lambda in their place. Hold the gate.
 */
public final class AccumulationQuirks {
  /** Shorter runs never reach a library's vector instructions. */
  private static final int VECTOR_BYTES = 16;

  private AccumulationQuirks() {}

  /** Throws if the library gets the operation wrong whatever the layout. */
  public static void requireCurable(String operation, Op op, Datatype element) {
    if (!op.equals(Op.SUM) && isFaulty(op, element)) {
      throw Errors.refuse(
          operation,
          ErrorClass.UNSUPPORTED_OPERATION,
          "%s compares %s as signed in %s: use a signed type, or compareAndSwap in a loop"
              .formatted(Library.load(), element, op));
    }
  }

  /** Whether the library would add this many bytes of elements wrongly where they are adjacent. */
  public static boolean mustSeparate(Op op, Datatype element, long bytes) {
    return bytes >= VECTOR_BYTES && isFaulty(op, element);
  }

  private static boolean isFaulty(Op op, Datatype element) {
    return !CollectiveQuirks.sound(op, element).isPredefined();
  }

  /** An order of the target's elements in which neighbours do not follow each other. */
  public static int[] separatingOrder(Datatype targetType, long targetCount, Datatype element) {
    long[] offsets = offsets(targetType, targetCount, element);
    return IntStream.of(0, 1)
        .flatMap(
            parity ->
                IntStream.range(0, offsets.length)
                    .filter(i -> (Math.floorDiv(offsets[i], element.size()) & 1) == parity))
        .toArray();
  }

  /** A type whose one item is the elements of these items, in that order. Close it. */
  public static Datatype inOrder(int[] order, Datatype type, long count, Datatype element) {
    long[] offsets = offsets(type, count, element);
    return element.hindexedBlock(1, Arrays.stream(order).mapToLong(i -> offsets[i]).toArray());
  }

  private static long[] offsets(Datatype type, long count, Datatype element) {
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
