package io.gangway.compat.onesided;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Window;
import io.gangway.WindowBounds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** What the tests of windows and files share. */
final class Checks {
  private Checks() {}

  static int[] range(int first, int count) {
    return IntStream.range(first, first + count).toArray();
  }

  static int[] filled(int count, int value) {
    return IntStream.generate(() -> value).limit(count).toArray();
  }

  /** An allocated window whose ranks have all stored their values. */
  static Window filled(Communicator world, int[] values) {
    Window window = Window.allocate(world, Datatype.INT, values.length, WindowBounds.SAME);
    window.lock(world.rank());
    window.memory().write(0, Data.of(values));
    window.unlock(world.rank());
    world.barrier();
    return window;
  }

  static int[] intsIn(Window window) {
    int[] values = new int[(int) window.memory().byteSize() / Integer.BYTES];
    window.memory().read(0, Data.of(values));
    return values;
  }

  static int[] intsIn(IntBuffer buffer) {
    int[] values = new int[buffer.capacity()];
    buffer.get(0, values);
    return values;
  }

  /** The file as Java's own I/O reads it. */
  static int[] intsIn(Path file) throws IOException {
    return intsIn(
        ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.nativeOrder()).asIntBuffer());
  }

  /** Makes the file with Java's own I/O, on one rank for all. */
  static Path writeInts(Communicator world, Path file, int[] values) throws IOException {
    if (world.rank() == 0) {
      ByteBuffer bytes = ByteBuffer.allocate(values.length * Integer.BYTES);
      bytes.order(ByteOrder.nativeOrder()).asIntBuffer().put(values);
      Files.write(file, bytes.array());
    }
    world.barrier();
    return file;
  }
}
