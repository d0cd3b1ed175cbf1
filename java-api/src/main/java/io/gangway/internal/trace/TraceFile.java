package io.gangway.internal.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.gangway.ProgressMode;
import io.gangway.bridge.MemoryCalls;
import io.gangway.internal.quirks.Vendor;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;

/** One rank's file: its name, its header and the layout of its areas. */
final class TraceFile {
  static final int FINALIZED = 1;
  static final int ABORTED = 3;

  private static final int PAGE = 4096;
  private static final int STATE = 20;
  private static final int ALIVE = 48;
  private static final int TOTALS_BEGIN = 64;
  private static final int TOTALS_END = 72;
  private static final int COLLECTING = 80;
  private static final int TOTALS = 384;
  private static final int TOTAL_BYTES = 64;
  private static final int MOST_TOTALS = 4096;

  final Definitions definitions;
  final Ring samples;
  final Ring peruse;
  final Ring calls;

  /** The monotonic time at which recording began. */
  final long anchor;

  private final RandomAccessFile file;
  private final ByteBuffer memory;

  /** Creates the file. If that fails, nothing is left of it. */
  TraceFile(TraceSettings settings, int rank, int size, boolean withPeruse) throws IOException {
    long wall = TraceSettings.wallNanos();
    anchor = System.nanoTime();
    Path folder = Path.of(settings.folder());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    String name = "rank-" + rank + "." + stamp(wall) + "." + Surroundings.PROCESS + ".gwtrace";
    Path path = Files.createFile(folder.resolve(name));
    int bytes = wholePages(settings.bytes());
    // Unlike a channel, this survives an interrupt of the thread that finishes MPI.
    file = new RandomAccessFile(path.toFile(), "rw");
    try {
      memory = reserveAndMap(file, bytes);
    } catch (IOException e) {
      file.close();
      Files.deleteIfExists(path);
      throw e;
    }

    int definitionBytes = wholePages(Math.max(Math.min(bytes / 4, 128 << 10), bytes / 32));
    int totalBytes = wholePages(Math.min(bytes / 8, MOST_TOTALS * TOTAL_BYTES));
    int sampleBytes = wholePages(Math.max(Math.min(bytes / 8, 128 << 10), bytes / 16));
    int totalsAt = PAGE + definitionBytes;
    int samplesAt = totalsAt + totalBytes;
    int peruseBytes = withPeruse ? wholePages((bytes - samplesAt - sampleBytes) / 2) : 0;
    int callsAt = samplesAt + sampleBytes + peruseBytes;
    definitions = new Definitions(memory, 128, PAGE, definitionBytes);
    memory.putLong(TOTALS, totalsAt).putLong(TOTALS + 8, totalBytes / TOTAL_BYTES);
    samples = new Ring(memory, 256, samplesAt, sampleBytes);
    peruse = new Ring(memory, 320, samplesAt + sampleBytes, peruseBytes);
    calls = new Ring(memory, 192, callsAt, bytes - callsAt);
    memory.putInt(8, Format.VERSION).putInt(12, rank).putInt(16, size);
    memory.putLong(24, settings.wallBeforeInit()).putLong(32, wall).putLong(40, anchor);
    memory.putLong(ALIVE, anchor).putInt(56, (int) (settings.samplePeriodNanos() / 1000));
    definitions.property("mode", settings.mode().name().toLowerCase(Locale.ROOT));
  }

  /** As in {@code 20260131T093000Z}. A formatter loads more slowly than the file is made. */
  static String stamp(long wallNanos) {
    LocalDateTime at = LocalDateTime.ofEpochSecond(wallNanos / 1_000_000_000, 0, ZoneOffset.UTC);
    int day = (at.getYear() * 100 + at.getMonthValue()) * 100 + at.getDayOfMonth();
    int second = ((100 + at.getHour()) * 100 + at.getMinute()) * 100 + at.getSecond();
    return day + "T" + Integer.toString(second).substring(1) + "Z";
  }

  private static int wholePages(int bytes) {
    return bytes / PAGE * PAGE;
  }

  private static ByteBuffer reserveAndMap(RandomAccessFile file, int bytes) throws IOException {
    // A store to a hole on a full disk is a fatal signal, whereas a write merely fails.
    byte[] zeros = new byte[64 * PAGE];
    for (int at = 0; at < bytes; at += zeros.length) {
      file.write(zeros, 0, Math.min(zeros.length, bytes - at));
    }
    ByteBuffer mapped = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, bytes);
    // The page faults are paid now, and not by the calls that are being timed.
    for (int at = 0; at < bytes; at += PAGE) {
      mapped.put(at, (byte) 0);
    }
    return mapped.order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Makes the file a trace, with what tells one launch's files from another's with no message. */
  void publish(ProgressMode progress) {
    definitions.property("progress", progress.name().toLowerCase(Locale.ROOT));
    definitions.property("library", Vendor.load().toString());
    definitions.property("java", Surroundings.JAVA);
    definitions.property("host", Surroundings.HOST);
    String namespace = System.getenv("PMIX_NAMESPACE");
    String slurmJob = System.getenv("SLURM_JOB_ID");
    if (namespace != null) {
      definitions.property("job", namespace);
    } else if (slurmJob != null) {
      definitions.property(
          "job", slurmJob + "." + System.getenv().getOrDefault("SLURM_STEP_ID", ""));
    }
    if (Surroundings.LAUNCHER != null) {
      definitions.property("launcher", Surroundings.LAUNCHER);
    }
    VarHandle.releaseFence();
    memory.put(0, "GANGWAYT".getBytes(US_ASCII));
  }

  long address() {
    return MemoryCalls.addressOf(memory);
  }

  /** Says from when the totals count. The shim ends them when the rank begins to shut down. */
  void beginTotals(long time) {
    memory.putLong(TOTALS_BEGIN, time);
  }

  /** Adds to the collector's pauses, unless these were last read after the totals had ended. */
  void addCollection(long lastRead, long nanos) {
    long end = memory.getLong(TOTALS_END);
    if (end == 0 || lastRead < end) {
      memory.putLong(COLLECTING, memory.getLong(COLLECTING) + nanos);
    }
  }

  void setAlive(long time) {
    memory.putLong(ALIVE, time);
  }

  void setState(int state) {
    memory.putInt(STATE, state);
  }

  /** Gives back the part of the call ring that was not used. Nothing may write that ring again. */
  void close() throws IOException {
    try (RandomAccessFile closing = file) {
      closing.setLength(calls.usedEnd());
    }
  }
}
