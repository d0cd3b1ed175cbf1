package io.gangway.mpj;

import java.util.Arrays;

/** Which of an array's elements one item of a datatype covers, counted from the item's place. */
public final class Layout {
  public final Element element;
  public final int size;
  public final int lower;
  public final int upper;

  /** The start and the length of each run, in the order of the message. */
  final int[] runs;

  /** Whether consecutive items are one run. */
  final boolean dense;

  /** Whether they are also one element each. */
  final boolean single;

  /** Whether a bound was given by {@code MPI.LB} or {@code MPI.UB}, and so outranks the data's. */
  private final boolean lowerIsSet;

  private final boolean upperIsSet;

  private Layout(Builder made) {
    element = made.element;
    runs = Arrays.copyOf(made.runs, made.length);
    size = made.size;
    lowerIsSet = made.lowerIsSet;
    upperIsSet = made.upperIsSet;
    lower = made.isBounded ? made.lower : 0;
    upper = made.isBounded ? made.upper : 0;
    dense = size == extent() && (size == 0 || (runs.length == 2 && runs[0] == 0));
    single = dense && size == 1;
  }

  /** The layout of a predefined type. */
  public static Layout of(Element element) {
    Builder one = new Builder();
    one.isBounded = true;
    one.lowerIsSet = element == Element.LB;
    one.upperIsSet = element == Element.UB;
    if (element.type != void.class) {
      one.element = element;
      one.addRun(0, 1);
      one.upper = 1;
    }
    return one.build();
  }

  public int extent() {
    return upper - lower;
  }

  /** The lowest element that so many items touch. */
  long first(int items) {
    long first = Long.MAX_VALUE;
    for (int i = 0; i < runs.length; i += 2) {
      first = Math.min(first, runs[i]);
    }
    return items == 0 || size == 0 ? 0 : first + Math.min(0, (items - 1L) * extent());
  }

  /** The element after the highest that so many items touch. */
  long end(int items) {
    long end = Long.MIN_VALUE;
    for (int i = 0; i < runs.length; i += 2) {
      end = Math.max(end, (long) runs[i] + runs[i + 1]);
    }
    return items == 0 || size == 0 ? 0 : end + Math.max(0, (items - 1L) * extent());
  }

  /** Puts a layout together from blocks of others. */
  public static final class Builder {
    private Element element = Element.NONE;
    private int[] runs = new int[2];
    private int length;
    private int size;
    private int lower;
    private int upper;
    private boolean isBounded;
    private boolean lowerIsSet;
    private boolean upperIsSet;

    /** Adds so many consecutive items, the first at this element. */
    public Builder add(long at, int items, Layout old) {
      if (items < 0) {
        throw new IllegalArgumentException("a datatype's block cannot have " + items + " items");
      }
      if (old.element != Element.NONE) {
        if (element != Element.NONE && element != old.element) {
          throw new IllegalArgumentException(
              "a datatype cannot mix " + element + " and " + old.element + " in one array");
        }
        element = old.element;
      }
      if (items > 0 && (old.size > 0 || old.lowerIsSet || old.upperIsSet)) {
        widen(at + old.lower, at + (items - 1L) * old.extent() + old.upper, old);
        addRuns(at, items, old);
      }
      return this;
    }

    private void widen(long from, long to, Layout old) {
      if (!isBounded || (old.lowerIsSet == lowerIsSet ? from < lower : old.lowerIsSet)) {
        lower = Math.toIntExact(from);
      }
      if (!isBounded || (old.upperIsSet == upperIsSet ? to > upper : old.upperIsSet)) {
        upper = Math.toIntExact(to);
      }
      isBounded = true;
      lowerIsSet |= old.lowerIsSet;
      upperIsSet |= old.upperIsSet;
    }

    private void addRuns(long at, int items, Layout old) {
      if (old.dense) {
        addRun(at, Math.multiplyExact(items, old.size));
        return;
      }
      for (long item = 0; item < items; item++) {
        for (int i = 0; i < old.runs.length; i += 2) {
          addRun(at + item * old.extent() + old.runs[i], old.runs[i + 1]);
        }
      }
    }

    private void addRun(long start, int elements) {
      size = Math.addExact(size, elements);
      if (length > 0 && start == (long) runs[length - 2] + runs[length - 1]) {
        runs[length - 1] += elements;
      } else if (elements > 0) {
        runs = length < runs.length ? runs : Arrays.copyOf(runs, 2 * length);
        runs[length++] = Math.toIntExact(start);
        runs[length++] = elements;
      }
    }

    public Layout build() {
      return new Layout(this);
    }
  }
}
