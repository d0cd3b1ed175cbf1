package io.gangway.compat.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Buffers;
import io.gangway.Data;
import io.gangway.Datatype;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;

/** Numbered {@code int}s in a random kind of memory, among others that no call may change. */
final class Cells {
  /** What an expectation gives for a cell whose contents the standard leaves open. */
  static final long UNDEFINED = Long.MIN_VALUE;

  private static final int GUARD = 0x5A5A5A5A;
  private static final int[] PLACES_IN_ITEM = {3, 1};
  private static final int INTS_PER_ITEM = 5;

  final Data data;
  private final IntBuffer[] rows;
  private final int[] places;
  private final String description;

  /** The derived type that cells can have: two {@code int}s, out of order, with gaps. */
  static Datatype gappedType() {
    try (Datatype two = Datatype.INT.indexedBlock(1, PLACES_IN_ITEM)) {
      return two.resized(0, INTS_PER_ITEM * Integer.BYTES);
    }
  }

  /** Items of {@link Datatype#INT} or of {@link #gappedType}. */
  Cells(SplittableRandom random, Datatype type, int items) {
    int[] inItem = type.isPredefined() ? new int[] {0} : PLACES_IN_ITEM;
    int extent = (int) type.extent() / Integer.BYTES;
    int block = items % 2 == 0 && random.nextBoolean() ? 2 : 1;
    int stride = block + (random.nextInt(3) == 0 ? 1 + random.nextInt(2) : 0);
    int start = random.nextInt(3);
    int room = start + items / block * stride + 1;
    int columns = (room * extent + 2) / 3;
    int kind = random.nextInt(6);
    Data all;
    if (kind == 0) {
      int[][] grid = new int[3][columns];
      rows = Arrays.stream(grid).map(IntBuffer::wrap).toArray(IntBuffer[]::new);
      all = Data.of(grid);
    } else {
      int length = 3 * columns;
      IntBuffer buffer =
          switch (kind) {
            case 1 -> IntBuffer.allocate(length);
            case 2 -> IntBuffer.allocate(length + 2).slice(2, length);
            case 3 -> ByteBuffer.allocate(length * Integer.BYTES).asIntBuffer();
            default -> Buffers.ints(length);
          };
      rows = new IntBuffer[] {buffer};
      all = kind == 1 ? Data.of(buffer.array()) : Data.of(buffer);
    }
    data = all.as(type, room).strided(start, items / block, block, stride);
    places = new int[items * inItem.length];
    Arrays.setAll(
        places,
        cell -> {
          int item = cell / inItem.length;
          return (start + item / block * stride + item % block) * extent
              + inItem[cell % inItem.length];
        });
    description = data + " in memory of kind " + kind + ", blocks of " + block + " at " + stride;
  }

  void fill(IntToLongFunction values) {
    int[] image = image(values, null);
    for (int row = 0; row < rows.length; row++) {
      rows[row].put(0, image, row * rows[0].capacity(), rows[0].capacity());
    }
  }

  void verify(String what, IntToLongFunction expected) {
    int[] actual = new int[rows.length * rows[0].capacity()];
    for (int row = 0; row < rows.length; row++) {
      rows[row].get(0, actual, row * rows[0].capacity(), rows[0].capacity());
    }
    int[] image = image(expected, actual);
    if (!Arrays.equals(actual, image)) {
      assertThat(actual).as("%s: %s", what, description).isEqualTo(image);
    }
  }

  private int[] image(IntToLongFunction values, int[] actual) {
    int[] image = new int[rows.length * rows[0].capacity()];
    Arrays.fill(image, GUARD);
    for (int cell = 0; cell < places.length; cell++) {
      long value = values.applyAsLong(cell);
      image[places[cell]] = value == UNDEFINED ? actual[places[cell]] : (int) value;
    }
    return image;
  }
}
