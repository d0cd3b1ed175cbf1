package io.gangway.internal.trace;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads what Linux counts for one thread. It allocates nothing, so it causes no collection. */
final class ThreadUsage {
  /** The unit of times in {@code stat}: {@code USER_HZ} is 100 on every architecture in use. */
  private static final long TICK_NANOS = 10_000_000;

  // Fields of stat, counted from the one after the thread's name.
  private static final int MINOR_FAULTS = 7;
  private static final int MAJOR_FAULTS = 9;
  private static final int KERNEL_TICKS = 12;

  // For the calling thread. A file that this kernel lacks leaves its values unknown.
  private final @Nullable RandomAccessFile schedstat = open("schedstat");
  private final @Nullable RandomAccessFile stat = open("stat");

  private final byte[] line = new byte[1024];
  private final long[] fields = new long[KERNEL_TICKS + 1];

  private static @Nullable RandomAccessFile open(String name) {
    try {
      Path thread = Files.readSymbolicLink(Path.of("/proc/thread-self"));
      return new RandomAccessFile(Path.of("/proc").resolve(thread).resolve(name).toFile(), "r");
    } catch (IOException e) {
      return null;
    }
  }

  void sample(Ring ring, long time, int thread) {
    boolean scheduled = read(schedstat);
    long cpu = scheduled ? fields[0] : -1;
    long runnable = scheduled ? fields[1] : -1;
    boolean counted = read(stat);
    long kernel = counted ? fields[KERNEL_TICKS] * TICK_NANOS : -1;
    long faults = counted ? Format.pair((int) fields[MINOR_FAULTS], (int) fields[MAJOR_FAULTS]) : 0;
    ring.add(time, Format.head(Format.USAGE, thread, 0), cpu, runnable, kernel, faults);
  }

  /** Reads the numbers that follow the name in brackets, or all if there is no name. */
  private boolean read(@Nullable RandomAccessFile file) {
    if (file == null) {
      return false;
    }
    int length;
    try {
      file.seek(0);
      length = file.read(line);
    } catch (IOException e) {
      return false; // The thread has ended.
    }
    int at = length;
    while (at > 0 && line[at - 1] != ')') {
      at--;
    }
    at += at > 0 ? 1 : 0;
    for (int field = 0; field < fields.length; field++, at++) {
      long value = 0;
      for (; at < length && line[at] > ' '; at++) {
        value = value * 10 + line[at] - '0';
      }
      fields[field] = value;
    }
    return length > 0;
  }

  void close() {
    try (schedstat;
        stat) {
      // Closing both is all there is to do.
    } catch (IOException expected) {
      // Nothing was written, so nothing is lost.
    }
  }
}
