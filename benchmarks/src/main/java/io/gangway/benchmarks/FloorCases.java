package io.gangway.benchmarks;

import static io.gangway.benchmarks.MessageTwins.POLLED;
import static io.gangway.benchmarks.MessageTwins.POLLED_ONE_BY_ONE;
import static io.gangway.benchmarks.Table.NO_TARGET;

import io.gangway.Buffers;
import io.gangway.Communicator;
import io.gangway.NativeHandles;
import io.gangway.Window;
import io.gangway.benchmarks.Comparison.Loop;
import java.nio.Buffer;
import java.nio.DoubleBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What no binding can beat: Java loops that call MPI through bare JNI, in {@code floor.c}. */
final class FloorCases {
  private final Communicator world;
  private final Comparison comparison;
  private final int rank;
  private final DoubleBuffer first = Buffers.doubles(1024);
  private final DoubleBuffer second = Buffers.doubles(1);
  private final long data = address(first);
  private final AtomicBoolean lock = new AtomicBoolean();

  FloorCases(Communicator world, Comparison comparison) {
    this.world = world;
    this.comparison = comparison;
    rank = world.rank();
  }

  static native long address(Buffer buffer);

  /** Sends or receives one double. */
  static native void pass(long data, int sender, int rank, int style);

  private static native void start(long data, int rank, int slot);

  private static native void finishAll(int count, int style);

  private static native void sum(long input, long result);

  private static native void put(long data, long window);

  private static native void get(long data, long window);

  private static native void flush(long window);

  void pingPong() {
    comparison.measure(
        "Floor: ping-pong, 8 B",
        2,
        NO_TARGET,
        comparison.natively(
            POLLED,
            (style, times) -> {
              for (int i = 0; i < 2 * times; i++) {
                pass(data, i % 2, rank, style);
              }
            }),
        comparison.natively(
            POLLED, (style, times) -> MessageTwins.pingPong(first, 1, style, times)));
  }

  void allReduce() {
    long result = address(second);
    comparison.measure(
        "Floor: allreduce, 8 B",
        1,
        NO_TARGET,
        comparison.natively(
            times -> {
              for (int i = 0; i < times; i++) {
                sum(data, result);
              }
            }),
        comparison.natively(
            POLLED, (style, times) -> MessageTwins.allReduce(first, second, 1, style, times)));
  }

  void stream(int inFlight) {
    comparison.measure(
        "Floor: per message, " + inFlight + " in flight, 8 B",
        inFlight,
        NO_TARGET,
        comparison.natively(
            POLLED_ONE_BY_ONE,
            (style, times) -> {
              for (int i = 0; i < times; i++) {
                for (int slot = 0; slot < inFlight; slot++) {
                  start(data + (long) slot * Double.BYTES, rank, slot);
                }
                finishAll(inFlight, style);
                pass(data, 1, rank, style);
              }
            }),
        comparison.natively(
            POLLED_ONE_BY_ONE,
            (style, times) -> MessageTwins.stream(first, 1, inFlight, style, times)));
  }

  /** Adds the least that a safe API needs: one thread in MPI at once, and an object to wait on. */
  void guardedStream(int inFlight) {
    comparison.measure(
        "Floor: the same with a lock and a request object, " + inFlight + " in flight, 8 B",
        inFlight,
        NO_TARGET,
        comparison.natively(
            POLLED_ONE_BY_ONE,
            (style, times) -> {
              Ticket[] tickets = new Ticket[inFlight];
              for (int i = 0; i < times; i++) {
                for (int slot = 0; slot < inFlight; slot++) {
                  tickets[slot] = startGuarded(slot);
                }
                finishAll(inFlight, style);
                for (Ticket ticket : tickets) {
                  ticket.memory = null;
                }
                pass(data, 1, rank, style);
              }
            }),
        comparison.natively(
            POLLED_ONE_BY_ONE,
            (style, times) -> MessageTwins.stream(first, 1, inFlight, style, times)));
  }

  private Ticket startGuarded(int slot) {
    Ticket ticket = new Ticket();
    ticket.memory = first;
    while (!lock.compareAndSet(false, true)) {
      Thread.onSpinWait();
    }
    start(data + (long) slot * Double.BYTES, rank, slot);
    lock.setRelease(false);
    return ticket;
  }

  private static final class Ticket {
    @SuppressWarnings("UnusedVariable") // It keeps the memory alive.
    @Nullable Buffer memory;
  }

  void putAndGet(Window window) {
    long handle = NativeHandles.toC(window);
    window.lockAll();
    comparison.measure(
        "Floor: put and flush, allocated, 8 B",
        1,
        NO_TARGET,
        onRankZero(
            times -> {
              for (int i = 0; i < times; i++) {
                put(data, handle);
                flush(handle);
              }
            }),
        onRankZero(times -> WindowCases.move(handle, false, first, 1, times)));
    comparison.measure(
        "Floor: get and flush, allocated, 8 B",
        1,
        NO_TARGET,
        onRankZero(
            times -> {
              for (int i = 0; i < times; i++) {
                get(data, handle);
                flush(handle);
              }
            }),
        onRankZero(times -> WindowCases.move(handle, true, first, 1, times)));
    window.unlockAll();
  }

  private List<Loop> onRankZero(Loop loop) {
    return comparison.natively(WindowCases.onRankZero(world, loop));
  }
}
