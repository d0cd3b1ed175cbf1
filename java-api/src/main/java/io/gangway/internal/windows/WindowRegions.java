package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.Window.Flavor;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The program's own memory in a window, and the regions of a dynamic one. Guarded by the gate. */
public final class WindowRegions {
  /** The one collective that regions need. Their caller lends it, as no chapter uses another. */
  public interface Gatherer {
    /** Gathers an array from each rank into another. The counts are null if they are all equal. */
    void allGather(CommHandle comm, Object part, Object whole, int @Nullable [] counts);
  }

  private final WindowHandle window;
  private final Map<Long, Span> attached = new LinkedHashMap<>();

  /** By rank, the size of the region at each address. */
  private final Map<Integer, NavigableMap<Long, Long>> known = new HashMap<>();

  /** Keeps alive the memory that other ranks believe to be in the window. */
  List<Span> published = List.of();

  /** Null if native code made the window, since MPI does not tell on which communicator. */
  @Nullable CommHandle communicator;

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

  /** Whether these bytes lie in one region of a rank's, or may, if none of its is known. */
  boolean hold(int rank, long from, long to, boolean allowsUnknown) {
    Map.Entry<Long, Long> region = regionsOf(rank).floorEntry(from);
    return region != null
        ? to - region.getKey() <= region.getValue()
        : allowsUnknown && rank != window.rank && regionsOf(rank).isEmpty();
  }

  public long attach(Span memory) {
    try (Call call = Call.open("MPI_Win_attach")) {
      long win = liveDynamic(call);
      long bytes = exposedBytes(call.operation(), memory);
      long address = addressOf(memory);
      if (bytes > 0) {
        Map.Entry<Long, Long> below = regionsOf(window.rank).lowerEntry(address + bytes);
        if (below != null && below.getKey() + below.getValue() > address) {
          throw call.refuse(ErrorClass.RMA_ATTACH, memory + " overlaps memory that is attached");
        }
        call.check(WindowCalls.attach(win, address, bytes));
        regionsOf(window.rank).put(address, bytes);
        attached.put(address, memory);
      }
      return address;
    }
  }

  public void detach(Span memory) {
    try (Call call = Call.open("MPI_Win_detach")) {
      long win = liveDynamic(call);
      long address = addressOf(memory);
      if (memory.count > 0) {
        if (!attached.containsKey(address)) {
          throw call.refuse(ErrorClass.RMA_ATTACH, memory + " is not attached");
        }
        call.check(WindowCalls.detach(win, address));
        attached.remove(address);
        regionsOf(window.rank).remove(address);
      }
    }
  }

  public void declare(int rank, long address, long bytes) {
    try (Call call = Call.open("Window.declareRegion")) {
      liveDynamic(call);
      window.requireRank(call.operation(), rank);
      WindowTargets.requireShape(call, bytes, 1);
      if (address < 0 || address > WindowTargets.MOST_BYTES) {
        throw call.refuse(ErrorClass.DISPLACEMENT, "there is no address " + address);
      }
      if (rank != window.rank) {
        regionsOf(rank).subMap(address, address + bytes).clear();
        regionsOf(rank).put(address, bytes);
      }
    }
  }

  public long[][] exchange(Gatherer gatherer) {
    String operation = "Window.exchangeRegions";
    CommHandle comm = communicator;
    if (comm == null) {
      throw Errors.refuse(
          operation, ErrorClass.RMA_FLAVOR, "native code made the window: use declareRegion()");
    }
    List<Span> offered;
    try (Call call = Call.open(operation)) {
      liveDynamic(call);
      offered = List.copyOf(attached.values());
    }
    long[] own =
        offered.stream()
            .flatMapToLong(data -> LongStream.of(addressOf(data), exposedBytes(operation, data)))
            .toArray();
    int[] counts = new int[window.size];
    gatherer.allGather(comm, new int[] {own.length}, counts, null);
    long[] all = new long[Arrays.stream(counts).sum()];
    gatherer.allGather(comm, own, all, counts);
    try (Call unused = Call.open(operation)) {
      published = offered;
      known.keySet().removeIf(rank -> rank != window.rank);
      long[][] addresses = new long[window.size][];
      for (int rank = 0, next = 0; rank < window.size; rank++) {
        addresses[rank] = new long[counts[rank] / 2];
        for (int i = 0; i < addresses[rank].length; i++, next += 2) {
          addresses[rank][i] = all[next];
          if (rank != window.rank) {
            regionsOf(rank).put(all[next], all[next + 1]);
          }
        }
      }
      return addresses;
    }
  }

  /** Lets the program's memory go, once the window is freed. */
  void release() {
    published = List.of();
    attached.clear();
  }

  private NavigableMap<Long, Long> regionsOf(int rank) {
    return known.computeIfAbsent(rank, unused -> new TreeMap<>());
  }

  private long liveDynamic(Call call) {
    long win = window.live(call);
    if (window.flavor != Flavor.DYNAMIC) {
      throw call.refuse(ErrorClass.RMA_FLAVOR, "only Window.dynamic() makes a window of regions");
    }
    return win;
  }
}
