package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.memory.ArrayMemory;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.Memory;
import io.gangway.internal.memory.VirtualMemory;
import io.gangway.internal.report.Errors;
import java.lang.reflect.Array;

/** The rows of a rectangular array, presented as one run of elements. */
public final class Rows implements VirtualMemory.Copier {
  private final Memory[] rows;
  private final long rowBytes;

  private Rows(Memory[] rows, long rowBytes) {
    this.rows = rows;
    this.rowBytes = rowBytes;
  }

  public static Span of(Object[] arrays, TypeHandle type) {
    int elementBytes = (int) type.size();
    Memory[] rows = new Memory[arrays.length];
    int columns = 0;
    for (int i = 0; i < rows.length; i++) {
      Object row = arrays[i];
      if (row == null) {
        throw notRectangular("row " + i + " is null");
      }
      int length = Array.getLength(row);
      if (i > 0 && length != columns) {
        throw notRectangular("row " + i + " has " + length + " elements and row 0 has " + columns);
      }
      columns = length;
      rows[i] = new ArrayMemory(row, elementBytes);
    }
    Rows copier = new Rows(rows, (long) columns * elementBytes);
    Memory memory = new VirtualMemory(arrays, elementBytes, copier);
    return new Span(memory, 0, type, (long) columns * rows.length, true);
  }

  private static MpiException notRectangular(String reason) {
    return Errors.refuse("Data.of", ErrorClass.BUFFER, "the array is not rectangular: " + reason);
  }

  @Override
  public void copy(boolean toBlock, long offset, Block block, long at, long bytes) {
    for (long done = 0; done < bytes; ) {
      long inRow = (offset + done) % rowBytes;
      long piece = Math.min(rowBytes - inRow, bytes - done);
      rows[(int) ((offset + done) / rowBytes)].copy(toBlock, inRow, block, at + done, piece);
      done += piece;
    }
  }
}
