package io.gangway;

import io.gangway.internal.types.Compaction;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.Wrapping;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What a message is sent from or received into: memory, a datatype and a count of items. It refers
 * to the memory and holds no copy, so make it once and use it for many calls, from any thread.
 *
 * <p>MPI uses direct buffers where they are. Arrays and heap buffers are pinned or copied, and a
 * receive changes only the elements that the message covers.
 */
public final class Data {
  private static final Data EMPTY = new Data(Span.empty());

  final Span span;

  Data(Span span) {
    this.span = span;
  }

  static Span[] spans(Data[] parts) {
    return Arrays.stream(parts).map(part -> part.span).toArray(Span[]::new);
  }

  /** The empty message. */
  public static Data empty() {
    return EMPTY;
  }

  /** The whole array, as {@link Datatype#BOOLEAN}. */
  public static Data of(boolean[] array) {
    return new Data(Span.ofArray(array, array.length, TypeHandle.BOOLEAN));
  }

  /** The whole array, as {@link Datatype#INT8}. */
  public static Data of(byte[] array) {
    return new Data(Span.ofArray(array, array.length, TypeHandle.INT8));
  }

  /** The whole array, as {@link Datatype#CHAR}. */
  public static Data of(char[] array) {
    return new Data(Span.ofArray(array, array.length, TypeHandle.CHAR));
  }

  /** The whole array, as {@link Datatype#SHORT}. */
  public static Data of(short[] array) {
    return new Data(Span.ofArray(array, array.length, TypeHandle.SHORT));
  }

  /** The whole array, as {@link Datatype#INT}. */
  public static Data of(int[] array) {
    return new Data(Span.ofArray(array, array.length, TypeHandle.INT));
  }

  /** The whole array, as {@link Datatype#LONG}. */
  public static Data of(long[] array) {
    return new Data(Span.ofArray(array, array.length, TypeHandle.LONG));
  }

  /** The whole array, as {@link Datatype#FLOAT}. */
  public static Data of(float[] array) {
    return new Data(Span.ofArray(array, array.length, TypeHandle.FLOAT));
  }

  /** The whole array, as {@link Datatype#DOUBLE}. */
  public static Data of(double[] array) {
    return new Data(Span.ofArray(array, array.length, TypeHandle.DOUBLE));
  }

  /**
   * The rows of a rectangular array, one after the other. It refers to the rows that the array has
   * now, so swapping or replacing rows later has no effect here.
   */
  public static Data of(double[][] rows) {
    return new Data(Wrapping.rows(rows, TypeHandle.DOUBLE));
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(boolean[][] rows) {
    return new Data(Wrapping.rows(rows, TypeHandle.BOOLEAN));
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(byte[][] rows) {
    return new Data(Wrapping.rows(rows, TypeHandle.INT8));
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(char[][] rows) {
    return new Data(Wrapping.rows(rows, TypeHandle.CHAR));
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(short[][] rows) {
    return new Data(Wrapping.rows(rows, TypeHandle.SHORT));
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(int[][] rows) {
    return new Data(Wrapping.rows(rows, TypeHandle.INT));
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(long[][] rows) {
    return new Data(Wrapping.rows(rows, TypeHandle.LONG));
  }

  /** The rows of a rectangular array, as {@link #of(double[][])} explains. */
  public static Data of(float[][] rows) {
    return new Data(Wrapping.rows(rows, TypeHandle.FLOAT));
  }

  /**
   * The elements between the buffer's present position and limit. No call moves those, and moving
   * them later has no effect here. A direct typed view must be in native byte order.
   */
  public static Data of(Buffer buffer) {
    return new Data(Wrapping.buffer(buffer));
  }

  /** The buffer's remaining bytes as items of a type. The buffer must be in native byte order. */
  public static Data of(ByteBuffer buffer, Datatype type) {
    if (type.size() > 1) {
      Wrapping.requireNativeOrder(buffer.order());
    }
    return new Data(Wrapping.buffer(buffer).as(type.type));
  }

  /**
   * New, zeroed native memory, which may pass a buffer's limit of 2 GiB. Reach it with {@link
   * #buffer}. It is freed when neither this data nor any slice or buffer of it is reachable.
   */
  public static Data allocate(Datatype type, long count) {
    return new Data(Span.allocate(type.type, count));
  }

  /**
   * New, zeroed memory from the library ({@code MPI_Alloc_mem}), which some networks reach faster.
   * It ends with MPI and so has no {@link #buffer}: use {@link #copyTo}. Once it is unreachable, a
   * later call of this method frees it ({@code MPI_Free_mem}).
   */
  public static Data allocateFromLibrary(Datatype type, long count) {
    return new Data(Span.allocateFromLibrary(type.type, count));
  }

  /** The type of the items. */
  public Datatype type() {
    return Datatype.of(span.type);
  }

  /** The number of items. */
  public long count() {
    return span.count;
  }

  /** The size of the message, in bytes. */
  public long byteSize() {
    return span.bytes;
  }

  /** {@code length} consecutive items, from item {@code start}. */
  public Data slice(long start, long length) {
    return new Data(span.slice(start, length));
  }

  /**
   * Evenly spaced blocks of items, such as a matrix's column (like {@code MPI_Type_vector}). The
   * other side of a message sees only their {@code blocks * blockLength} items.
   *
   * @param start the first item of the first block
   * @param stride the items from the start of one block to the start of the next
   */
  public Data strided(long start, long blocks, long blockLength, long stride) {
    return new Data(span.strided(start, blocks, blockLength, stride));
  }

  /** The same memory as items of another type, which must fill it exactly. */
  public Data as(Datatype other) {
    return new Data(span.as(other.type));
  }

  /** The start of the same memory as {@code items} items of another type. */
  public Data as(Datatype other, long items) {
    return new Data(span.as(other.type, items));
  }

  /**
   * Items of another type, the first of which is {@code byteOffset} bytes into the same memory. The
   * type may reach below that offset, but not outside this data.
   */
  public Data at(long byteOffset, Datatype other, long items) {
    return new Data(span.at(byteOffset, other.type, items));
  }

  /**
   * Copies these items to the start of the target, as a message to this rank itself would. Either
   * side may have gaps. MPI must be running.
   */
  public void copyTo(Data target) {
    Compaction.copy(span, target.span);
  }

  /**
   * A buffer in native order over this data, which must be in native memory. Take a {@link #slice}
   * first if it passes 2 GiB.
   */
  public ByteBuffer buffer() {
    return span.buffer();
  }

  @Override
  public String toString() {
    return span.toString();
  }
}
