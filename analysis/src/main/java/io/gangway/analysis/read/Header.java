package io.gangway.analysis.read;

import io.gangway.analysis.model.Rank;
import io.gangway.analysis.model.Trace;
import io.gangway.analysis.model.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;

/** The fixed start of a rank's file. */
record Header(
    int rank,
    int size,
    int state,
    long wallBeforeInit,
    long wallAnchor,
    long anchor,
    long alive,
    long samplePeriod,
    int droppedDefinitions,
    List<Area> areas,
    Summary summary) {
  static final int DEFINITIONS = 0;
  static final int CALLS = 1;
  static final int SAMPLES = 2;
  static final int PERUSE = 3;

  private static final int VERSION = 2;
  private static final int BYTES = 4096;
  private static final int USED_BYTES = 408;
  private static final ByteBuffer MAGIC =
      ByteBuffer.wrap("GANGWAYT".getBytes(StandardCharsets.US_ASCII));

  /** A part of the file. Definitions count bytes, and rings count records. */
  record Area(long offset, long capacity, long count) {
    boolean isPlausible() {
      return capacity == 0
          || (offset >= BYTES
              && offset < Slot.MAX_VALUE
              && capacity > 0
              && capacity < Slot.MAX_VALUE
              && count >= 0
              && count < Slot.MAX_VALUE);
    }
  }

  /**
   * The totals' time on the rank's clock, its collector pauses and its rows. Version 1 has zeros.
   */
  record Summary(long begin, long end, long collecting, Area area) {}

  private static Area area(ByteBuffer bytes, int at) {
    return new Area(bytes.getLong(at), bytes.getLong(at + 8), bytes.getLong(at + 16));
  }

  static Header read(FileChannel file) throws IOException {
    ByteBuffer bytes = bytes(file, 0, USED_BYTES);
    if (bytes.limit() < USED_BYTES) {
      throw new IOException("it is cut off within its header");
    }
    if (!bytes.slice(0, Long.BYTES).equals(MAGIC)) {
      throw new IOException("it does not begin like a Gangway trace");
    }
    if (bytes.getInt(8) < 1 || bytes.getInt(8) > VERSION) {
      throw new IOException(
          "it has format version "
              + bytes.getInt(8)
              + ", and this Gangway reads versions 1 to "
              + VERSION);
    }
    List<Area> areas = IntStream.of(128, 192, 256, 320).mapToObj(at -> area(bytes, at)).toList();
    Header header =
        new Header(
            bytes.getInt(12),
            bytes.getInt(16),
            bytes.getInt(20),
            bytes.getLong(24),
            bytes.getLong(32),
            bytes.getLong(40),
            bytes.getLong(48),
            bytes.getInt(56) * Words.MICROSECOND,
            bytes.getInt(60),
            areas,
            new Summary(bytes.getLong(64), bytes.getLong(72), bytes.getLong(80), area(bytes, 384)));
    if (header.rank < 0
        || header.rank >= header.size
        || !areas.stream().allMatch(Area::isPlausible)) {
      throw new IOException("its header is damaged");
    }
    if (header.size > Trace.MAX_RANKS) {
      throw new IOException(
          "it claims " + header.size + " ranks, and the limit is " + Trace.MAX_RANKS);
    }
    return header;
  }

  /** Reads as many of the bytes as the file has. */
  static ByteBuffer bytes(FileChannel file, long offset, long length) throws IOException {
    ByteBuffer bytes =
        ByteBuffer.allocate((int) Math.max(0, Math.min(length, file.size() - offset)));
    int read = 0;
    while (bytes.hasRemaining() && read >= 0) {
      read = file.read(bytes, offset + bytes.position());
    }
    return bytes.flip().order(ByteOrder.LITTLE_ENDIAN);
  }

  Rank.Ending ending() {
    return switch (state) {
      case 0 -> Rank.Ending.KILLED;
      case 1 -> Rank.Ending.FINISHED;
      case 3 -> Rank.Ending.ABORTED;
      default -> Rank.Ending.CUT;
    };
  }

  /** Returns when the rank was last alive, counted from the anchor; 0 if unknown. */
  long lastAlive() {
    long time = alive - anchor;
    return alive == 0 || time < 0 || time > Slot.MAX_VALUE ? 0 : time;
  }
}
