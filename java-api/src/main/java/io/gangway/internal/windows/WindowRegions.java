package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.Window.Flavor;
import io.gangway.WindowBounds;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.ArenaHold;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.Staging;
import io.gangway.internal.types.TypeHandle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What each rank has in a window, as far as this one knows, to refuse accesses outside: one piece
 * of memory, or in a dynamic window any number. Guarded by the gate.
 */
public final class WindowRegions {
  /** The one collective that regions need. Their caller lends it, as no chapter uses another. */
  public interface Gatherer {
    /** Gathers an array from each rank into another. The counts are null if they are all equal. */
    void allGather(CommHandle comm, Object part, Object whole, int @Nullable [] counts);
  }

  /** No sum of two sizes up to this overflows. */
  private static final long MOST_BYTES = Long.MAX_VALUE / 4;

  private static final long UNKNOWN = -1;

  final long[] sizes;
  final int[] units;
  private final WindowHandle window;
  private final boolean allowsUnknown;
  private final Map<Long, Span> attached = new LinkedHashMap<>();

  /** By rank, the size of the region at each address of a dynamic window. */
  private final Map<Integer, NavigableMap<Long, Long>> known = new HashMap<>();

  /** Keeps alive the program's memory that other ranks believe to be in the window. */
  private List<Span> published = List.of();

  /** Null if native code made the window, since MPI does not tell on which communicator. */
  @Nullable CommHandle communicator;

  WindowRegions(WindowHandle window, WindowBounds bounds, long ownBytes, int ownUnit) {
    this.window = window;
    allowsUnknown = bounds == WindowBounds.UNCHECKED;
    sizes = new long[window.size];
    units = new int[window.size];
    Arrays.fill(sizes, bounds == WindowBounds.SAME ? ownBytes : UNKNOWN);
    Arrays.fill(units, bounds == WindowBounds.SAME ? ownUnit : 1);
    set(window.rank, ownBytes, ownUnit);
  }

  /** The displacement unit that counts items of a type. */
  public static int unitOf(TypeHandle type) {
    long extent = type.extent();
    return extent < 1 || extent > Integer.MAX_VALUE ? 1 : (int) extent;
  }

  public static long bytesOf(String operation, TypeHandle type, long count) {
    Span.requireCount(operation, type, count);
    if (type.map.lowest(count) < 0) {
      throw Errors.refuse(operation, ErrorClass.TYPE, type + " reaches below the window's start");
    }
    return Math.max(type.map.highest(count), count * type.extent());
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

  static void requireShape(Call call, long bytes, int unit) {
    if (bytes < 0 || bytes > MOST_BYTES) {
      throw call.refuse(ErrorClass.SIZE, "a window cannot have " + bytes + " bytes");
    }
    if (unit < 1) {
      throw call.refuse(
          ErrorClass.DISPLACEMENT, "the displacement unit is " + unit + ", not from 1");
    }
  }

  public void declareMemory(int rank, long bytes, int unit) {
    try (Call call = Call.open("Window.declareMemory")) {
      window.requireRank(call.operation(), rank);
      if (window.flavor == Flavor.DYNAMIC || window.flavor == Flavor.SHARED) {
        throw call.refuse(ErrorClass.RMA_FLAVOR, "a " + window.flavor + " window takes no sizes");
      }
      requireShape(call, bytes, unit);
      if (rank != window.rank) {
        set(rank, bytes, unit);
      }
    }
  }

  void set(int rank, long bytes, int unit) {
    sizes[rank] = bytes;
    units[rank] = unit;
  }

  /** Whether some bytes, under 2 GiB, plainly lie in a rank's memory. If not, {@link #check}. */
  boolean holds(int rank, long displacement, long bytes) {
    return rank >= 0
        && rank < sizes.length
        && (displacement | bytes) >>> 31 == 0
        && bytes > 0
        && displacement * units[rank] + bytes <= sizes[rank];
  }

  /** Throws unless the items, of which there are some, lie in a valid rank's memory. */
  void check(String operation, int rank, long displacement, TypeHandle type, long count) {
    long unit = units[rank];
    long start = displacement * unit;
    if (displacement < 0 || Math.multiplyHigh(displacement, unit) != 0 || start >>> 61 != 0) {
      throw Errors.refuse(
          operation, ErrorClass.DISPLACEMENT, "there is no displacement " + displacement);
    }
    long from = start + type.map.lowest(count);
    long to = start + type.map.highest(count);
    if (from < 0 || to > sizes[rank]) {
      checkFurther(operation, rank, from, to);
    }
  }

  private void checkFurther(String operation, int rank, long from, long to) {
    String reason;
    if (window.flavor == Flavor.DYNAMIC) {
      Map.Entry<Long, Long> region = regionsOf(rank).floorEntry(from);
      if ((region != null && to - region.getKey() <= region.getValue())
          || (allowsUnknown && rank != window.rank && regionsOf(rank).isEmpty())) {
        return;
      }
      String cure = "see exchangeRegions() and declareRegion()";
      reason = "lie in no region that rank " + rank + " is known to have attached: " + cure;
    } else if (sizes[rank] != UNKNOWN) {
      reason = "reach outside the " + sizes[rank] + " bytes that rank " + rank + " exposes";
    } else if (allowsUnknown) {
      return;
    } else {
      String cure = "call declareMemory(), or use WindowBounds.EXCHANGED";
      reason =
          "cannot be checked, since the size of rank " + rank + "'s memory is not known: " + cure;
    }
    throw Errors.refuse(
        operation, ErrorClass.RMA_RANGE, "bytes " + from + " to " + (to - 1) + " " + reason);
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
        if (window.holdsOneRegion && !attached.isEmpty()) {
          throw call.refuse(
              ErrorClass.RMA_ATTACH,
              "Open MPI 4's UCX component crashes on a window with several regions: attach one"
                  + " larger region, set OMPI_MCA_osc=^ucx, or use Open MPI 5");
        }
        ArenaHold whileAttaching = memory.hold();
        call.atClose(() -> ArenaHold.release(whileAttaching));
        call.check(WindowCalls.attach(win, address, bytes));
        memory.hold();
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
        letGo(Objects.requireNonNull(attached.remove(address)));
        regionsOf(window.rank).remove(address);
      }
    }
  }

  public void declare(int rank, long address, long bytes) {
    try (Call call = Call.open("Window.declareRegion")) {
      liveDynamic(call);
      window.requireRank(call.operation(), rank);
      requireShape(call, bytes, 1);
      if (address < 0 || address > MOST_BYTES) {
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
      publish(offered);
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
    publish(List.of());
    attached.values().forEach(WindowRegions::letGo);
    attached.clear();
  }

  /** Keeps this memory, and its arenas open, in place of what the other ranks knew of before. */
  void publish(List<Span> memory) {
    memory.forEach(Span::hold);
    published.forEach(WindowRegions::letGo);
    published = memory;
  }

  private static void letGo(Span held) {
    ArenaHold.release(held.memory.arena());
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
