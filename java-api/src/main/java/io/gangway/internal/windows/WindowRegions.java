package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.Window.Flavor;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** The memory of a window that this process can reach, and what keeps it alive. */
public final class WindowRegions {
  /** One rank's memory. */
  public record Segment(long address, long bytes, int unit) {}

  private final WindowHandle window;

  /** Owned by these regions, which revoke it. Accessors only borrow it. */
  public final MemoryLease lease = new MemoryLease();

  // Guarded by the gate.
  private final Map<Integer, Segment> segments = new HashMap<>();
  private final Map<Long, Span> attached = new LinkedHashMap<>();

  /** Memory that other ranks believe to be in the window. */
  private final List<Span> published = new ArrayList<>();

  private boolean lent;

  WindowRegions(WindowHandle window) {
    this.window = window;
  }

  /** The size of memory that the program exposes, if MPI can keep using it where it is. */
  public static long exposedBytes(String operation, Span memory) {
    if (memory.count == 0) {
      return 0;
    }
    if (!(memory.memory instanceof NativeMemory) || memory.stride != 0 || !memory.writable) {
      throw Errors.refuse(
          operation,
          ErrorClass.BUFFER,
          "a window needs writable native memory without gaps, since arrays move:"
              + " use Buffers or Data.allocate");
    }
    if (memory.type.map.lowest(memory.count) < 0) {
      throw Errors.refuse(operation, ErrorClass.TYPE, memory + " reaches below its own start");
    }
    return memory.type.map.highest(memory.count);
  }

  static long addressOf(Span memory) {
    return memory.memory instanceof NativeMemory ? Staging.address(memory, null) : 0;
  }

  /** Notes this rank's memory in a new window. */
  void expose(Span memory, long address, long bytes, int unit) {
    published.add(memory);
    note(window.rank(), new Segment(address, bytes, unit));
  }

  /** Notes the other ranks' memory in a new shared window. */
  void findShared(Call call) {
    Block bytes = call.out();
    Block unit = call.out();
    Block base = call.out();
    for (int rank = 0; rank < window.size(); rank++) {
      call.check(
          WindowCalls.sharedQuery(
              window.handle, rank, bytes.address(), unit.address(), base.address()));
      if (rank != window.rank()) {
        note(rank, new Segment(base.asLong(), bytes.asLong(), Math.max(1, unit.asInt())));
      }
    }
  }

  private void note(int rank, Segment segment) {
    segments.put(rank, segment);
    window.targets.setMemory(rank, segment.bytes, segment.unit);
  }

  /** The address of a displacement in this rank's memory. */
  long ownAddress(long displacement) {
    Segment own = Objects.requireNonNull(segments.get(window.rank()));
    return own.address + displacement * own.unit;
  }

  /** A rank's memory, which the caller may touch for as long as the lease lasts. */
  public Segment reach(int rank) {
    try (Call call = Call.open("MPI_Win_shared_query")) {
      window.live(call);
      window.targets.requireRank(call.operation(), rank);
      Segment segment = segments.get(rank);
      if (segment == null) {
        throw call.refuse(
            ErrorClass.RMA_FLAVOR, "only allocateShared() gives direct access to other ranks");
      }
      lent = true;
      return segment;
    }
  }

  public long attach(Span memory) {
    try (Call call = Call.open("MPI_Win_attach")) {
      long win = liveDynamic(call);
      long bytes = exposedBytes(call.operation(), memory);
      long address = addressOf(memory);
      if (bytes == 0) {
        return address;
      }
      NavigableMap<Long, Long> own = window.targets.regionsOf(window.rank());
      Map.Entry<Long, Long> below = own.lowerEntry(address + bytes);
      if (below != null && below.getKey() + below.getValue() > address) {
        throw call.refuse(ErrorClass.RMA_ATTACH, memory + " overlaps memory that is attached");
      }
      call.check(WindowCalls.attach(win, address, bytes));
      own.put(address, bytes);
      attached.put(address, memory);
      return address;
    }
  }

  public void detach(Span memory) {
    try (Call call = Call.open("MPI_Win_detach")) {
      long win = liveDynamic(call);
      long address = addressOf(memory);
      if (memory.count == 0) {
        return;
      }
      if (!attached.containsKey(address)) {
        throw call.refuse(ErrorClass.RMA_ATTACH, memory + " is not attached");
      }
      call.check(WindowCalls.detach(win, address));
      attached.remove(address);
      window.targets.regionsOf(window.rank()).remove(address);
    }
  }

  public void declare(int rank, long address, long bytes) {
    try (Call call = Call.open("Window.declareRegion")) {
      liveDynamic(call);
      window.targets.requireRank(call.operation(), rank);
      WindowFactory.requireShape(call.operation(), bytes, 1);
      if (address < 0 || address > WindowTargets.MOST_BYTES) {
        throw call.refuse(ErrorClass.DISPLACEMENT, "there is no address " + address);
      }
      if (rank != window.rank()) {
        NavigableMap<Long, Long> known = window.targets.regionsOf(rank);
        known.subMap(address, address + bytes).clear();
        known.put(address, bytes);
      }
    }
  }

  public long[][] exchange(Gatherer gatherer) {
    String operation = "Window.exchangeRegions";
    CommHandle comm = window.communicator;
    if (comm == null) {
      throw Errors.refuse(
          operation, ErrorClass.RMA_FLAVOR, "native code made the window: use declareRegion()");
    }
    List<Span> offered;
    long[] own;
    try (Call call = Call.open(operation)) {
      liveDynamic(call);
      offered = List.copyOf(attached.values());
      own =
          offered.stream()
              .flatMapToLong(data -> LongStream.of(addressOf(data), exposedBytes(operation, data)))
              .toArray();
    }
    int[] counts = new int[window.size()];
    gatherer.allGather(comm, new int[] {own.length}, counts, null);
    long[] all = new long[Arrays.stream(counts).sum()];
    gatherer.allGather(comm, own, all, counts);
    try (Call unused = Call.open(operation)) {
      published.clear();
      published.addAll(offered);
      return learn(counts, all);
    }
  }

  private long[][] learn(int[] counts, long[] all) {
    long[][] addresses = new long[counts.length][];
    int next = 0;
    for (int rank = 0; rank < counts.length; rank++) {
      NavigableMap<Long, Long> found = new TreeMap<>();
      addresses[rank] = new long[counts[rank] / 2];
      for (int i = 0; i < addresses[rank].length; i++, next += 2) {
        addresses[rank][i] = all[next];
        found.put(all[next], all[next + 1]);
      }
      if (rank != window.rank()) {
        window.targets.regionsOf(rank).clear();
        window.targets.regionsOf(rank).putAll(found);
      }
    }
    return addresses;
  }

  /** Returns once no thread can touch the memory through an accessor. */
  void revoke() {
    if (lent) {
      lease.revoke();
    }
  }

  /** Lets the program's memory go, once the window is freed. */
  void release() {
    published.clear();
    attached.clear();
  }

  private long liveDynamic(Call call) {
    long win = window.live(call);
    if (window.flavor() != Flavor.DYNAMIC) {
      throw call.refuse(ErrorClass.RMA_FLAVOR, "only Window.dynamic() makes a window of regions");
    }
    return win;
  }
}
