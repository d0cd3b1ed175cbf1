package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.TypeHandle.Category;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks that the two sides of a collective fit each other. */
public final class PartSizes {
  private PartSizes() {}

  /** The items in each of {@code ranks} equal parts that fill the data. */
  public static long equalShare(String operation, Span data, int ranks) {
    if (data.count % ranks != 0) {
      throw badCount(operation, data + " cannot be shared equally by " + ranks + " ranks");
    }
    return data.count / ranks;
  }

  /**
   * The items of {@code whole} that correspond to {@code items} of {@code part}, if it has room for
   * that many from each of {@code ranks} ranks.
   */
  public static long matching(String operation, Span part, long items, Span whole, int ranks) {
    long count = convert(operation, part, items, whole);
    if (Math.multiplyHigh(count, ranks) != 0
        || Long.compareUnsigned(count * ranks, whole.count) > 0) {
      throw badCount(
          operation,
          whole + " is too short for " + count + " items for each of " + ranks + " ranks");
    }
    return count;
  }

  /** Throws unless this rank's own data is as long as its block of the whole. */
  public static void requireOwnBlock(
      String operation, Span own, long items, Span whole, long blockItems) {
    if (convert(operation, own, items, whole) * whole.type.size()
        != blockItems * whole.type.size()) {
      throw badCount(
          operation,
          "this rank gives " + items + " items of " + own + " for a block of " + blockItems);
    }
  }

  /** Throws unless a reduction's result has the input's type and room for {@code items}. */
  public static void requireResult(String operation, Span input, Span result, long items) {
    if (!input.type.equals(result.type)) {
      throw mismatch(operation, input, result);
    }
    if (result.count < items) {
      throw badCount(operation, result + " is too short for a result of " + items + " items");
    }
  }

  /** Whether the two are made of different elements, as far as their types tell at a glance. */
  static boolean clash(Span a, Span b) {
    TypeHandle first = a.type.element;
    TypeHandle second = b.type.element;
    return isTyped(first) && isTyped(second) && !Objects.equals(first, second);
  }

  private static long convert(String operation, Span from, long items, Span to) {
    if (from.type.equals(to.type) || items == 0) {
      return items;
    }
    long bytes = items * from.type.size();
    if (bytes == 0) {
      return 0;
    }
    if (clash(from, to) || to.type.size() == 0 || bytes % to.type.size() != 0) {
      throw mismatch(operation, from, to);
    }
    return bytes / to.type.size();
  }

  private static boolean isTyped(@Nullable TypeHandle element) {
    return element != null && !element.isUntyped() && element.category != Category.PAIR;
  }

  static MpiException mismatch(String operation, Span a, Span b) {
    return Errors.refuse(operation, ErrorClass.TYPE, a + " does not go with " + b);
  }

  private static MpiException badCount(String operation, String reason) {
    return Errors.refuse(operation, ErrorClass.COUNT, reason);
  }
}
