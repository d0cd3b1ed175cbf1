package io.gangway.compat.onesided;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.MpiLauncher;
import java.util.function.Supplier;

/** Skips a test only where a C program fails in the same way. */
final class Gaps {
  private Gaps() {}

  private static native boolean canMake(int flavor);

  static Window make(MpiLauncher library, Window.Flavor flavor, Supplier<Window> factory) {
    try {
      return factory.get();
    } catch (MpiException e) {
      System.load(CCompiler.sharedLibrary(library, "/c/onesided/can_make_window.c").toString());
      boolean[] inC = new boolean[1];
      Mpi.current().orElseThrow().callNative(() -> inC[0] = canMake(flavor.ordinal()));
      assumeTrue(inC[0], library + " cannot make this window in C either: " + e.getMessage());
      throw e;
    }
  }

  static Window create(MpiLauncher library, Communicator comm, Data memory, WindowBounds bounds) {
    return make(library, Window.Flavor.CREATED, () -> Window.create(comm, memory, bounds));
  }

  static Window dynamic(MpiLauncher library, Communicator comm) {
    return make(library, Window.Flavor.DYNAMIC, () -> Window.dynamic(comm));
  }
}
