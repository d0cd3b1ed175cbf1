package io.gangway.compat.onesided;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.Op;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.junit.AlsoOnUcx;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;

/** The operations that some libraries get wrong, against a plain Java model. */
@AlsoOnUcx
class AccumulationTest {
  private static final int ITEMS = 96;

  private static ByteBuffer random(int seed, int bytes) {
    byte[] values = new byte[bytes];
    new SplittableRandom(seed).nextBytes(values);
    return ByteBuffer.wrap(values).order(ByteOrder.nativeOrder());
  }

  private static long item(ByteBuffer memory, int index, int width) {
    long value = 0;
    for (int i = width - 1; i >= 0; i--) {
      value = value << 8 | Byte.toUnsignedLong(memory.get(index * width + i));
    }
    return value;
  }

  /** Each rank accumulates into the other, in blocks of 32 items with gaps between or without. */
  private static void check(Communicator world, Datatype type, Op op, LongBinaryOperator model) {
    int width = (int) type.size();
    int other = 1 - world.rank();
    int bytes = 2 * ITEMS * width;
    Window window = Window.allocate(world, type, 2 * ITEMS, WindowBounds.SAME);
    for (int form = 0; form < 8; form++) {
      int stride = form % 2 == 0 ? 32 : 41;
      IntUnaryOperator place = i -> 1 + i / 32 * stride + i % 32;
      ByteBuffer before = random(form, bytes);
      ByteBuffer operands = random(100 + form, ITEMS * width);
      ByteBuffer fetched = random(0, ITEMS * width);
      window.lock(world.rank());
      window.memory().write(0, Data.of(before));
      window.unlock(world.rank());
      world.barrier();
      window.lock(other);
      Data origin = Data.of(operands, type);
      Data old = Data.of(fetched, type);
      try (Datatype spread = type.vector(ITEMS / 32, 32, stride)) {
        Datatype layout = stride == 32 ? type : spread;
        int count = stride == 32 ? ITEMS : 1;
        switch (form / 2) {
          case 0 -> window.accumulate(origin, other, 1, layout, count, op);
          case 1 -> window.accumulateAsync(origin, other, 1, layout, count, op);
          case 2 -> window.getAccumulate(origin, old, other, 1, layout, count, op);
          default -> window.getAccumulateAsync(origin, old, other, 1, layout, count, op).await();
        }
      }
      window.unlock(other);
      world.barrier();
      ByteBuffer after = random(0, bytes);
      window.lock(world.rank());
      window.memory().read(0, Data.of(after));
      window.unlock(world.rank());

      for (int i = 0; i < ITEMS; i++) {
        int at = place.applyAsInt(i);
        long first = item(before, at, width);
        if (form / 2 >= 2) {
          assertThat(item(fetched, i, width)).as("%s fetched %d", type, i).isEqualTo(first);
        }
        long result = model.applyAsLong(first, item(operands, i, width));
        for (int b = 0; b < width; b++) {
          before.put(at * width + b, (byte) (result >> 8 * b));
        }
      }
      assertThat(after.array()).as("%s of %s, form %d", op, type, form).isEqualTo(before.array());
    }
    window.free();
  }

  @MpiTest
  void narrowSumsWrapAround(Communicator world) {
    for (Datatype type : List.of(Datatype.INT8, Datatype.UINT8, Datatype.SHORT, Datatype.CHAR)) {
      check(world, type, Op.SUM, Long::sum);
    }
  }

  @MpiTest
  void unsignedNumbersAreComparedAsSuchOrRefused(Communicator world, MpiLauncher library) {
    boolean refused = false;
    for (Datatype type : List.of(Datatype.UINT8, Datatype.CHAR, Datatype.UINT32, Datatype.UINT64)) {
      if (Gaps.comparesUnsigned(library, type)) {
        check(world, type, Op.MAX, (a, b) -> Long.compareUnsigned(a, b) < 0 ? b : a);
        check(world, type, Op.MIN, (a, b) -> Long.compareUnsigned(a, b) < 0 ? a : b);
        continue;
      }
      refused = true;
      Window window = Window.allocate(world, type, 1, WindowBounds.SAME);
      Data one = Data.allocate(type, 1);
      ErrorClass unsupported = ErrorClass.UNSUPPORTED_OPERATION;
      window.lockAll();
      assertRefused(unsupported, "as signed", () -> window.accumulate(one, 0, 0, Op.MAX));
      assertRefused(unsupported, "as signed", () -> window.fetchAndOp(one, one, 0, 0, Op.MIN));
      window.unlockAll();
      window.free();
    }
    if (refused) {
      abort(library + " compares unsigned numbers as signed in C too, so Gangway refuses");
    }
  }
}
