package io.gangway.internal.windows;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Window.Flavor;
import io.gangway.WindowBounds;
import io.gangway.bridge.WindowCalls;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.communicators.GroupHandle;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes windows of every flavour, and finds the bounds of their ranks' memory. */
public final class WindowFactory {
  private WindowFactory() {}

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

  static void requireShape(String operation, long bytes, int unit) {
    if (bytes < 0 || bytes > WindowTargets.MOST_BYTES) {
      throw Errors.refuse(operation, ErrorClass.SIZE, "a window cannot have " + bytes + " bytes");
    }
    if (unit < 1) {
      throw Errors.refuse(
          operation, ErrorClass.DISPLACEMENT, "the displacement unit is " + unit + ", not from 1");
    }
  }

  public static WindowHandle make(
      Flavor flavor,
      CommHandle comm,
      Span memory,
      long bytes,
      int unit,
      WindowBounds bounds,
      Map<String, String> hints,
      Gatherer gatherer) {
    WindowHandle window =
        new WindowHandle(
            comm, comm.rank(), comm.size(), flavor, Objects.requireNonNull(bounds, "bounds"));
    try (Call call = Call.open(function(flavor))) {
      long info = Hints.of(call, hints);
      requireShape(call.operation(), bytes, unit);
      long ranks = comm.intraHandle(call);
      int alignment = Quirk.UNALIGNED_WINDOWS_SHIFT.applies() ? 16 : 1;
      if (bytes > 0 && WindowRegions.addressOf(memory) % alignment != 0) {
        throw call.refuse(
            ErrorClass.BUFFER,
            "this library misplaces accesses unless the memory starts at a multiple of "
                + alignment
                + " bytes: expose a whole buffer, not a slice");
      }
      long padded = flavor == Flavor.ALLOCATED ? (bytes + alignment - 1) & -alignment : bytes;
      Block base = call.out();
      Block result = call.out();
      base.longs().put(0, WindowRegions.addressOf(memory));
      comm.retain();
      int code =
          window.blocking(
              call,
              () ->
                  WindowCalls.make(
                      flavor.ordinal(),
                      base.address(),
                      padded,
                      unit,
                      info,
                      ranks,
                      result.address()));
      comm.release();
      if (code != 0) {
        throw explain(flavor, Errors.fromCode(code, call.operation()));
      }
      adopt(call, window, result.asLong(), memory, base.asLong(), bytes, unit);
    }
    if (bounds != WindowBounds.DECLARED && bounds != WindowBounds.UNCHECKED) {
      learnBounds(window, comm, bounds == WindowBounds.EXCHANGED ? gatherer : null, bytes, unit);
    }
    return window;
  }

  /** Wraps a window that native code made. */
  public static WindowHandle borrow(Call call, long handle) {
    Block answer = call.reserve(4 * Long.BYTES);
    call.check(WindowCalls.describe(handle, answer.address()));
    long[] facts = answer.asLongs(4);
    Flavor flavor = Flavor.values()[(int) facts[0]];
    try (GroupHandle group = GroupHandle.fetch(call, out -> WindowCalls.group(handle, out))) {
      int rank = group.rank().orElseThrow();
      WindowHandle window =
          new WindowHandle(null, rank, group.size(), flavor, WindowBounds.DECLARED);
      window.borrowed = true;
      adopt(call, window, handle, Span.empty(), facts[1], facts[2], (int) facts[3]);
      return window;
    }
  }

  private static void adopt(
      Call call, WindowHandle window, long handle, Span memory, long base, long bytes, int unit) {
    window.opened(handle);
    window.regions.expose(memory, base, bytes, unit);
    call.check(WindowCalls.returnErrors(handle));
    window.swapsOwnLongs = Quirk.OWN_LONG_SWAP_CRASHES.applies() && swapsOverVader(window.name());
    if (window.flavor() == Flavor.SHARED) {
      window.regions.findShared(call);
    }
  }

  private static void learnBounds(
      WindowHandle window, CommHandle comm, @Nullable Gatherer gatherer, long bytes, int unit) {
    boolean exchange = gatherer != null;
    long[] all = new long[2 * window.size()];
    if (gatherer != null) {
      gatherer.allGather(comm, new long[] {bytes, unit}, all, null);
    }
    for (int rank = 0; rank < window.size(); rank++) {
      window.targets.setMemory(
          rank, exchange ? all[2 * rank] : bytes, exchange ? (int) all[2 * rank + 1] : unit);
    }
  }

  private static String function(Flavor flavor) {
    return switch (flavor) {
      case CREATED -> "MPI_Win_create";
      case ALLOCATED -> "MPI_Win_allocate";
      case SHARED -> "MPI_Win_allocate_shared";
      case DYNAMIC -> "MPI_Win_create_dynamic";
    };
  }

  /** Libraries say only "invalid window" when none of their transports suits the ranks. */
  private static MpiException explain(Flavor flavor, MpiException failure) {
    String cure =
        flavor == Flavor.SHARED
            ? "; the ranks must be able to share memory, as those from splitShared() can"
            : failure.errorClass() == ErrorClass.WINDOW
                    && Quirk.WINDOWS_CAN_LACK_A_TRANSPORT.applies()
                ? "; no one-sided component suits these ranks: on Open MPI 4, set"
                    + " OMPI_MCA_osc=sm,rdma,pt2pt, or use Window.allocate on one host"
                : "";
    return Errors.refuse(failure.operation(), failure.errorClass(), failure.reason() + cure);
  }

  /**
   * That transport has no path to the rank itself. It runs the other ranks' swaps on the processor,
   * so this rank can do the same; a network card's would not be atomic with those.
   */
  private static boolean swapsOverVader(String windowName) {
    if (!windowName.startsWith("rdma window")) {
      return false;
    }
    try {
      String loaded = Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1);
      return loaded.contains("mca_btl_vader")
          && Stream.of("openib", "ugni", "uct")
              .noneMatch(card -> loaded.contains("mca_btl_" + card));
    } catch (IOException e) {
      return false;
    }
  }
}
