package io.gangway.benchmarks;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Window;
import io.gangway.WindowMemory;
import io.gangway.benchmarks.Comparison.Loop;
import java.nio.DoubleBuffer;
import java.util.List;

/**
 * Reads and writes native memory: each loop adds one to every element, and C's to the same ones.
 */
final class ElementCases {
  private static final int CELLS = 1024;

  private final Comparison comparison;

  ElementCases(Comparison comparison) {
    this.comparison = comparison;
  }

  private static native void increment(long address, int count, int times);

  void ofData(double target) {
    DoubleBuffer cells = Data.allocate(Datatype.DOUBLE, CELLS).buffer().asDoubleBuffer();
    measure(
        "Data, through its buffer",
        target,
        FloorCases.address(cells),
        times -> increment(cells, times));
  }

  void ofSharedWindow(Communicator world, double target) {
    Window.allocateShared(world, Datatype.DOUBLE, CELLS)
        .use(
            window -> {
              WindowMemory memory = window.memory();
              memory.write(0, Data.of(new double[CELLS]));
              measure(
                  "a shared window", target, memory.address(), times -> increment(memory, times));
            });
  }

  private void measure(String owner, double target, long address, Loop java) {
    comparison.measure(
        "Read and write an element of " + owner,
        CELLS,
        target,
        List.of(java),
        comparison.natively(times -> increment(address, CELLS, times)));
  }

  private static void increment(DoubleBuffer cells, int times) {
    for (int i = 0; i < times; i++) {
      for (int cell = 0; cell < CELLS; cell++) {
        cells.put(cell, cells.get(cell) + 1);
      }
    }
  }

  private static void increment(WindowMemory memory, int times) {
    for (int i = 0; i < times; i++) {
      for (int cell = 0; cell < CELLS; cell++) {
        memory.setDoubleAt(cell, memory.getDoubleAt(cell) + 1);
      }
    }
  }
}
