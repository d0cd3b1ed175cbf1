package io.gangway.benchmarks.soak;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Structure;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a leak would use up, and by how much it may rise in a run that counts as flat. */
enum Gauge {
  HEAP("Java heap, KiB", 64),
  MALLOC("malloc in use, KiB", 256),
  RESIDENT("Resident, KiB", 2048),
  MAPPINGS("Mappings", 16),
  FILES("Open files", 2),
  THREADS("Threads", 4);

  final String title;
  final long allowance;

  Gauge(String title, long allowance) {
    this.title = title;
    this.allowance = allowance;
  }

  /** Collects garbage, and reads every gauge. */
  static long[] readAll() throws IOException, InterruptedException {
    // Cleaners free native memory between the two, and become garbage themselves.
    System.gc();
    Thread.sleep(200);
    System.gc();
    long[] readings = new long[values().length];
    for (Gauge gauge : values()) {
      readings[gauge.ordinal()] = gauge.read();
    }
    return readings;
  }

  private long read() throws IOException {
    return switch (this) {
      case HEAP -> heapAfterCollection() / 1024;
      case MALLOC -> mallocInUse() / 1024;
      case RESIDENT -> status("VmRSS:");
      case MAPPINGS -> Files.readAllLines(Path.of("/proc/self/maps")).size();
      case FILES -> openFiles();
      case THREADS -> status("Threads:");
    };
  }

  private static long heapAfterCollection() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getCollectionUsage)
        .mapToLong(usage -> usage.getUsed())
        .sum();
  }

  private static long mallocInUse() {
    MallocInfo info =
        (MallocInfo)
            NativeLibrary.getProcess()
                .getFunction("mallinfo2")
                .invoke(MallocInfo.class, new Object[0]);
    return info.members[MallocInfo.MAPPED] + info.members[MallocInfo.IN_ARENAS];
  }

  private static long status(String key) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith(key))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  private static long openFiles() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("/proc/self/fd"))) {
      return files.count();
    }
  }

  /** The {@code struct mallinfo2} of glibc 2.33 and later. */
  @Structure.FieldOrder("members")
  public static final class MallocInfo extends Structure implements Structure.ByValue {
    private static final int MAPPED = 4; // hblkhd
    private static final int IN_ARENAS = 7; // uordblks

    public long[] members = new long[10];
  }
}
