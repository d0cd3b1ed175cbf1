package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.memory.ArrayMemory;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BufferMemory;
import io.gangway.internal.memory.Memory;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.memory.VirtualMemory;
import io.gangway.internal.report.Errors;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Turns a buffer or an array of rows into a {@link Span}, or says why it cannot be used. */
public final class Wrapping {
  private Wrapping() {}

  public static Span buffer(Buffer buffer) {
    if (!buffer.hasRemaining() && buffer.position() > 0) {
      throw refuse(
          "the buffer has nothing remaining: call flip() after filling it, or use Data.empty()");
    }
    TypeHandle type = typeOf(buffer);
    int elementBytes = (int) type.size();
    Memory memory;
    long start;
    if (buffer.isDirect()) {
      if (elementBytes > 1) {
        requireNativeOrder(orderOf(buffer));
      }
      memory = new NativeMemory(buffer);
      start = buffer.position();
    } else if (buffer.hasArray()) {
      memory = new ArrayMemory(buffer.array(), elementBytes);
      start = (long) buffer.arrayOffset() + buffer.position();
    } else {
      memory = new BufferMemory(buffer, elementBytes);
      start = 0;
    }
    return new Span(memory, start * elementBytes, type, buffer.remaining(), !buffer.isReadOnly());
  }

  public static void requireNativeOrder(ByteOrder order) {
    if (!order.equals(ByteOrder.nativeOrder())) {
      throw refuse(
          "the buffer's byte order is "
              + order
              + ", so MPI would see other values: call order(ByteOrder.nativeOrder()) on the"
              + " ByteBuffer before filling or viewing it, or make it with Buffers");
    }
  }

  private static TypeHandle typeOf(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return TypeHandle.BYTE;
    } else if (buffer instanceof DoubleBuffer) {
      return TypeHandle.DOUBLE;
    } else if (buffer instanceof IntBuffer) {
      return TypeHandle.INT;
    } else if (buffer instanceof LongBuffer) {
      return TypeHandle.LONG;
    } else if (buffer instanceof FloatBuffer) {
      return TypeHandle.FLOAT;
    }
    return buffer instanceof ShortBuffer ? TypeHandle.SHORT : TypeHandle.CHAR;
  }

  private static ByteOrder orderOf(Buffer buffer) {
    if (buffer instanceof DoubleBuffer typed) {
      return typed.order();
    } else if (buffer instanceof IntBuffer typed) {
      return typed.order();
    } else if (buffer instanceof LongBuffer typed) {
      return typed.order();
    } else if (buffer instanceof FloatBuffer typed) {
      return typed.order();
    }
    return buffer instanceof ShortBuffer typed ? typed.order() : ((CharBuffer) buffer).order();
  }

  /** The rows of a rectangular array, presented as one run of elements. */
  public static Span rows(Object[] arrays, TypeHandle type) {
    int elementBytes = (int) type.size();
    Memory[] rows = new Memory[arrays.length];
    int columns = rows.length == 0 || arrays[0] == null ? 0 : Array.getLength(arrays[0]);
    for (int i = 0; i < rows.length; i++) {
      Object row = arrays[i];
      if (row == null || Array.getLength(row) != columns) {
        String fault =
            row == null
                ? "is null"
                : "has " + Array.getLength(row) + " elements and row 0 has " + columns;
        throw refuse("the array is not rectangular: row " + i + " " + fault);
      }
      rows[i] = new ArrayMemory(row, elementBytes);
    }
    Rows copier = new Rows(arrays, rows, (long) columns * elementBytes);
    Memory memory = new VirtualMemory(arrays, elementBytes, copier);
    return new Span(memory, 0, type, (long) columns * rows.length, true);
  }

  @SuppressWarnings("ArrayRecordComponent") // Nobody compares these.
  private record Rows(Object[] arrays, Memory[] rows, long rowBytes)
      implements VirtualMemory.Copier {
    @Override
    public void copy(boolean toBlock, long offset, Block block, long at, long bytes) {
      for (long done = 0; done < bytes; ) {
        long inRow = (offset + done) % rowBytes;
        long piece = Math.min(rowBytes - inRow, bytes - done);
        rows[(int) ((offset + done) / rowBytes)].copy(toBlock, inRow, block, at + done, piece);
        done += piece;
      }
    }

    @Override
    public int replacedRow() {
      for (int i = 0; i < rows.length; i++) {
        if (rows[i].owner() != arrays[i]) {
          return i;
        }
      }
      return -1;
    }
  }

  private static MpiException refuse(String reason) {
    return Errors.refuse("Data.of", ErrorClass.BUFFER, reason);
  }
}
