package io.gangway.analysis.read;

import io.gangway.analysis.model.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.function.Consumer;

/** The longest undamaged stretch of one ring. Sequence numbers make up for what precedes it. */
final class Ring {
  private static final int BLOCK_RECORDS = 1 << 11;

  /** A step back in time that is taken for a writer's race, and not for damage. */
  private static final long TOLERATED_STEP_BACK = Words.SECOND;

  private final FileChannel file;
  private final ByteBuffer block;
  private final Header.Area area;
  private final Slot slot;
  private final long oldest;
  private final long count;
  private long from;
  private long to;

  /** Receives records, oldest first. The slot is valid only during the call. */
  interface Visitor {
    void visit(long number, Slot slot);
  }

  /** Returns a buffer to read through, which rings can share. */
  static ByteBuffer newBlock() {
    return ByteBuffer.allocateDirect(BLOCK_RECORDS * Slot.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }

  static Ring calls(FileChannel file, ByteBuffer block, Header header) throws IOException {
    return new Ring(file, block, header, Header.CALLS, Slot.CALL, Slot.VARIABLE);
  }

  static Ring samples(FileChannel file, ByteBuffer block, Header header) throws IOException {
    return new Ring(file, block, header, Header.SAMPLES, Slot.USAGE, Slot.STACK);
  }

  static Ring peruse(FileChannel file, ByteBuffer block, Header header) throws IOException {
    return new Ring(file, block, header, Header.PERUSE, Slot.FIRST_PERUSE, Slot.LAST_PERUSE);
  }

  private Ring(
      FileChannel file, ByteBuffer block, Header header, int index, int firstType, int lastType)
      throws IOException {
    this.block = block;
    this.file = file;
    area = header.areas().get(index);
    slot = new Slot(header.anchor());
    count = area.capacity() == 0 ? 0 : area.count();
    oldest = Math.max(0, count - Math.max(0, area.capacity() - 1));
    Survey survey = new Survey(firstType, lastType, index != Header.SAMPLES);
    visit(oldest, count, survey);
    survey.close(survey.next);
  }

  void forEach(Consumer<Slot> action) throws IOException {
    visit(
        from,
        to,
        (number, record) -> {
          // Checked again, because a job that is still running may have overwritten the slot.
          if (record.type() < Slot.FIRST_OPTIONAL && isTime(record.time())) {
            action.accept(record);
          }
        });
  }

  long kept() {
    return to - from;
  }

  /** Returns how many records the writer dropped to make room. */
  long overwritten() {
    return oldest;
  }

  /** Returns how many records should be there, and are damaged, cut off or beyond either. */
  long unreadable() {
    return count - oldest - kept();
  }

  boolean lostStart() {
    return from > 0;
  }

  boolean lostEnd() {
    return to < count;
  }

  private static boolean isTime(long time) {
    return time >= 0 && time < Slot.MAX_VALUE;
  }

  private void visit(long first, long end, Visitor visitor) throws IOException {

    long number = first;
    while (number < end) {
      long index = number % area.capacity();
      long toWrap = area.capacity() - index;
      block
          .clear()
          .limit((int) Math.min(Math.min(toWrap, end - number), BLOCK_RECORDS) * Slot.BYTES);
      long offset = area.offset() + index * Slot.BYTES;
      int records = offset < file.size() ? Math.max(0, file.read(block, offset)) / Slot.BYTES : 0;
      for (int i = 0; i < records; i++) {
        slot.moveTo(block, i * Slot.BYTES);
        visitor.visit(number + i, slot);
      }
      number += records > 0 ? records : toWrap;
    }
  }

  /** Looks for the stretch. */
  private final class Survey implements Visitor {
    private final int firstType;
    private final int lastType;
    private final boolean ordered;
    private long start;
    private long next;
    private long lastTime;

    Survey(int firstType, int lastType, boolean ordered) {
      this.firstType = firstType;
      this.lastType = lastType;
      this.ordered = ordered;
    }

    @Override
    public void visit(long number, Slot record) {
      int type = record.type();
      boolean known = (type >= firstType && type <= lastType) || type >= Slot.FIRST_OPTIONAL;
      if (!known || !isTime(record.time())) {
        return;
      }
      if (number != next) {
        close(next);
        start = number;
      } else if (ordered && record.time() < lastTime - TOLERATED_STEP_BACK) {
        // Either time may be the wrong one, so both records go.
        close(number - 1);
        start = number + 1;
      }
      next = number + 1;
      lastTime = record.time();
    }

    void close(long end) {
      if (end > start && end - start >= to - from) {
        from = start;
        to = end;
      }
    }
  }
}
