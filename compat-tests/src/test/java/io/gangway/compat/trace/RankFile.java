package io.gangway.compat.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;

/** A trace file, read by the format's document and not by the analysis' code. */
final class RankFile {
  static final int CALLS = 192;
  static final int SAMPLES = 256;
  static final int PERUSE = 320;

  /** Polls, engine steps, pauses and collections, whose value is the time of their end. */
  private static final Set<Integer> SPANS = Set.of(9, 10, 13, 33);

  private final Path path;
  private final ByteBuffer bytes;
  private final Map<Integer, String> names = new HashMap<>();
  private int hostAt;
  private String launcher = "";

  record Entry(
      int at,
      int type,
      int flags,
      int thread,
      String name,
      int comm,
      int peer,
      int tag,
      long value,
      int sequence,
      String site) {}

  private RankFile(Path path) throws IOException {
    this.path = path;
    bytes = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
    int start = (int) bytes.getLong(128);
    for (int at = start; at < start + bytes.getLong(144); at += bytes.getInt(at)) {
      if (bytes.getInt(at + 4) == 2) {
        names.put(bytes.getInt(at + 8), text(at + 12));
      } else if (bytes.getInt(at + 4) == 1 && text(at + 8).equals("host")) {
        hostAt = at + 20;
      } else if (bytes.getInt(at + 4) == 1 && text(at + 8).equals("launcher")) {
        launcher = text(at + 20);
      }
    }
  }

  /** The files in a folder, by rank. */
  static List<RankFile> in(Path folder) throws IOException {
    List<RankFile> files = new ArrayList<>();
    try (Stream<Path> paths = Files.list(folder)) {
      for (Path path : paths.toList()) {
        files.add(new RankFile(path));
      }
    }
    files.sort(Comparator.comparingInt(RankFile::rank));
    return files;
  }

  Path path() {
    return path;
  }

  int rank() {
    return bytes.getInt(12);
  }

  String launcher() {
    return launcher;
  }

  int state() {
    return bytes.getInt(20);
  }

  /** The records that a ring still holds, oldest first. */
  List<Entry> entries(int area) {
    long capacity = bytes.getLong(area + 8);
    long count = bytes.getLong(area + 16);
    List<Entry> entries = new ArrayList<>();
    for (long number = Math.max(0, count - capacity + 1); number < count; number++) {
      int at = (int) (bytes.getLong(area) + number % capacity * 48);
      entries.add(
          new Entry(
              at,
              bytes.get(at + 8),
              bytes.get(at + 9),
              bytes.getChar(at + 10),
              names.getOrDefault(bytes.getInt(at + 12), ""),
              bytes.getInt(at + 16),
              bytes.getInt(at + 24),
              bytes.getInt(at + 28),
              bytes.getLong(at + 32),
              bytes.getInt(at + 40),
              names.getOrDefault(bytes.getInt(at + 44), "")));
    }
    return entries;
  }

  /** Rewrites the file as if the rank had had a host of its own, whose clocks are off and drift. */
  void skewClocks() throws IOException {
    int rank = rank();
    long anchor = bytes.getLong(40);
    double rate = 1 + (rank % 2 == 0 ? 80e-6 : -60e-6) * (rank + 1);
    LongUnaryOperator skew =
        time -> anchor + rank * 7_654_321_000_000L + Math.round((time - anchor) * rate);
    for (int area : new int[] {CALLS, SAMPLES, PERUSE}) {
      for (Entry entry : entries(area)) {
        change(entry.at, skew);
        if (SPANS.contains(entry.type)) {
          change(entry.at + 32, skew);
        }
      }
    }
    change(40, skew);
    change(48, skew);
    change(64, skew);
    change(72, end -> end == 0 ? 0 : skew.applyAsLong(end));
    change(24, wall -> wall - rank * 3_300_000_000L);
    change(32, wall -> wall - rank * 3_300_000_000L);
    bytes.put(hostAt, (byte) ('A' + rank));
    Files.write(path, bytes.array());
  }

  private void change(int at, LongUnaryOperator how) {
    bytes.putLong(at, how.applyAsLong(bytes.getLong(at)));
  }

  private String text(int at) {
    return new String(bytes.array(), at + 4, bytes.getInt(at), UTF_8);
  }
}
