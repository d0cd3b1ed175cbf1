package io.gangway.analysis;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes one rank's file as docs/trace-format.md says, sharing no code with the reader. */
final class TraceFileWriter {
  static final int CALLS = 192;
  static final int SAMPLES = 256;
  static final int PERUSE = 320;

  private static final int DEFINITIONS = 128;
  private static final int DEFINITION_BYTES = 2048;
  private static final int TOTALS = 384;
  private static final int TOTALS_BYTES = 512;

  private final ByteBuffer file;
  private final Map<String, Integer> names = new HashMap<>();
  private final Map<List<Integer>, Integer> sequences = new HashMap<>();
  private int communicators;

  TraceFileWriter(Path path, int rank, int size, int calls, int samples, int peruse) {
    int[] rings = {SAMPLES, PERUSE, CALLS};
    int[] capacities = {samples, peruse, calls};
    try (FileChannel channel =
        FileChannel.open(
            path,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE)) {
      file =
          channel
              .map(
                  FileChannel.MapMode.READ_WRITE,
                  0,
                  4096 + DEFINITION_BYTES + 128 + 48L * (calls + samples + peruse))
              .order(ByteOrder.LITTLE_ENDIAN);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    file.put(0, "GANGWAYT".getBytes(StandardCharsets.US_ASCII))
        .putInt(8, 1)
        .putInt(12, rank)
        .putInt(16, size)
        .putInt(56, 10_000);
    file.putLong(DEFINITIONS, 4096).putLong(DEFINITIONS + 8, DEFINITION_BYTES);
    long offset = 4096 + DEFINITION_BYTES;
    for (int i = 0; i < rings.length; i++) {
      file.putLong(rings[i], offset).putLong(rings[i] + 8, capacities[i]);
      offset = (offset + 48L * capacities[i] + 63) & -64;
    }
    define(3, 1, "main");
    communicator(0, 0, 1, size);
  }

  void anchor(long wall, long clock) {
    file.putLong(24, wall - 200_000_000).putLong(32, wall).putLong(40, clock);
  }

  void end(int state, long clock) {
    file.putInt(20, state).putLong(48, clock);
  }

  /** Makes this a file of version 2, whose totals take the end of the definitions' area. */
  void beginTotals(long begin, long end, long collecting) {
    file.putInt(8, 2).putLong(64, begin).putLong(72, end).putLong(80, collecting);
    file.putLong(DEFINITIONS + 8, DEFINITION_BYTES - TOTALS_BYTES);
    file.putLong(TOTALS, 4096 + DEFINITION_BYTES - TOTALS_BYTES)
        .putLong(TOTALS + 8, TOTALS_BYTES / 64);
  }

  /** Appends a row of the totals, of up to eight words. */
  void total(long... words) {
    long count = file.getLong(TOTALS + 16);
    for (int i = 0; i < words.length; i++) {
      file.putLong((int) (file.getLong(TOTALS) + 64 * count + 8L * i), words[i]);
    }
    file.putLong(TOTALS + 16, count + 1);
  }

  int communicator(int parent, int first, int stride, int count) {
    define(4, ++communicators, parent, "", 1, first, stride, count, 0);
    return communicators;
  }

  int name(String text) {
    Integer id = names.get(text);
    if (id == null) {
      id = names.size() + 1;
      names.put(text, id);
      define(2, id, text);
    }
    return id;
  }

  int nextSequence(int kind, int comm, int peer, int tag) {
    return sequences.merge(List.of(kind, comm, peer, tag & 63), 1, Integer::sum) - 1;
  }

  /** Appends a definition whose body is these numbers and texts. */
  void define(int kind, Object... body) {
    int used = (int) file.getLong(DEFINITIONS + 16);
    ByteBuffer entry =
        file.slice(4096 + used, DEFINITION_BYTES - used).order(ByteOrder.LITTLE_ENDIAN);
    entry.putInt(0).putInt(kind);
    for (Object part : body) {
      if (part instanceof String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        entry.putInt(bytes.length).put(bytes).position((entry.position() + 3) & -4);
      } else {
        entry.putInt((Integer) part);
      }
    }
    entry.putInt(0, entry.position());
    file.putLong(DEFINITIONS + 16, used + entry.position());
  }

  /** Appends a record of six words. */
  void append(int ring, long... words) {
    long count = file.getLong(ring + 16);
    int at = (int) (file.getLong(ring) + count % file.getLong(ring + 8) * 48);
    for (int i = 0; i < 6; i++) {
      file.putLong(at + 8 * i, i < words.length ? words[i] : 0);
    }
    file.putLong(ring + 16, count + 1);
  }

  static long pair(int low, int high) {
    return Integer.toUnsignedLong(low) | (long) high << 32;
  }
}
