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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Makes windows of every flavour. */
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

  /** Makes a window. Only one of the flavour {@code CREATED} has memory of the program's. */
  public static WindowHandle make(
      Flavor flavor,
      CommHandle comm,
      Span memory,
      long bytes,
      int unit,
      WindowBounds bounds,
      Map<String, String> hints) {
    Objects.requireNonNull(bounds, "bounds");
    try (Call call = Call.open(function(flavor))) {
      long info = Hints.of(call, hints);
      WindowTargets.requireShape(call, bytes, unit);
      long ranks = comm.intraHandle(call);
      call.use(comm);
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
      Block made = call.out();
      base.longs().put(0, WindowRegions.addressOf(memory));
      int kind = flavor.ordinal();
      try {
        call.checkBlocking(
            () ->
                WindowCalls.make(kind, base.address(), padded, unit, info, ranks, made.address()));
      } catch (MpiException failure) {
        throw explain(flavor, failure);
      }
      WindowHandle window =
          new WindowHandle(made.asLong(), comm.rank(), comm.size(), flavor, bounds);
      window.regions.communicator = comm;
      window.regions.published = List.of(memory);
      for (int rank = 0; bounds == WindowBounds.SAME && rank < window.size; rank++) {
        window.targets.set(rank, bytes, unit);
      }
      return adopt(call, window, base.asLong(), bytes, unit);
    }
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
          new WindowHandle(handle, rank, group.size(), flavor, WindowBounds.DECLARED);
      window.borrowed = true;
      return adopt(call, window, facts[1], facts[2], (int) facts[3]);
    }
  }

  /** Notes this rank's memory in a new window, and every rank's in a shared one. */
  private static WindowHandle adopt(
      Call call, WindowHandle window, long base, long bytes, int unit) {
    long win = window.handle;
    call.check(WindowCalls.returnErrors(win));
    window.swapsOwnLongs = Quirk.OWN_LONG_SWAP_CRASHES.applies() && swapsOverVader(window.name());
    Block size = call.out();
    Block step = call.out();
    Block start = call.out();
    for (int rank = 0; window.flavor == Flavor.SHARED && rank < window.size; rank++) {
      call.check(
          WindowCalls.sharedQuery(win, rank, size.address(), step.address(), start.address()));
      window.addresses.put(rank, start.asLong());
      window.targets.set(rank, size.asLong(), Math.max(1, step.asInt()));
    }
    window.addresses.put(window.rank, base);
    window.targets.set(window.rank, bytes, unit);
    return window;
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
