package io.gangway.benchmarks;

import io.gangway.Communicator;
import io.gangway.Datatype;
import io.gangway.Mpi;
import io.gangway.Window;
import io.gangway.WindowBounds;

/** The code that people write first, with default settings, and the same calls through bare JNI. */
public final class CoreSuite {
  private static final int[] IN_FLIGHT = {4, 48, 256};

  private CoreSuite() {}

  public static void main(String[] args) {
    Mpi.run(CoreSuite::run);
  }

  private static void run(Mpi mpi) {
    Communicator world = mpi.world();
    Table table = new Table(world);
    Comparison comparison = new Comparison(mpi, table);
    messages(new MessageCases(world, comparison));

    ElementCases elements = new ElementCases(comparison);
    elements.ofData(2);
    elements.ofSharedWindow(world, 2);

    FloorCases floor = new FloorCases(world, comparison);
    Window.allocate(world, Datatype.DOUBLE, WindowCases.CAPACITY, WindowBounds.SAME)
        .use(
            window -> {
              new WindowCases(world, comparison).putAndGet(window, "allocated", 8, 1.5);
              floor.putAndGet(window);
            });
    floor.pingPong();
    floor.allReduce();
    for (int inFlight : IN_FLIGHT) {
      floor.stream(inFlight);
      floor.guardedStream(inFlight);
    }
    // The suite's script runs a C program at this level.
    table.line("level", String.valueOf(MessageTwins.threadLevel()));
  }

  private static void messages(MessageCases cases) {
    cases.pingPong(8, 1.10);
    cases.allReduce(8, 1.10);
    for (int inFlight : IN_FLIGHT) {
      cases.stream(inFlight, 8, 1.25);
    }
    cases.batch(1.10);
    cases.persistentPingPong(8, 1.15);
    cases.startAll(1.15);
    cases.arrayPingPong("double[] ping-pong", 8, 1.20);
    for (int bytes : new int[] {64 << 10, 1 << 20, 4 << 20}) {
      cases.arrayPingPong("double[] ping-pong", bytes, 1.10);
    }
  }
}
