package io.gangway.compat.onesided;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.NativeHandles;
import io.gangway.ParallelFile;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.MpiLauncher;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Skips a test only where a C program fails in the same way. */
final class Gaps {
  private Gaps() {}

  private static native boolean canMake(int flavor);

  private static native boolean comparesUnsigned(long type);

  private static native boolean takesOwnRepresentation(long file);

  private static boolean inC(MpiLauncher library, BooleanSupplier trial) {
    System.load(CCompiler.sharedLibrary(library, "/c/onesided/gaps.c").toString());
    boolean[] works = new boolean[1];
    Mpi.current().orElseThrow().callNative(() -> works[0] = trial.getAsBoolean());
    return works[0];
  }

  static boolean comparesUnsigned(MpiLauncher library, Datatype type) {
    return inC(library, () -> comparesUnsigned(NativeHandles.toC(type)));
  }

  static boolean takesOwnRepresentation(MpiLauncher library, ParallelFile file) {
    return inC(library, () -> takesOwnRepresentation(NativeHandles.toC(file)));
  }

  static Window make(MpiLauncher library, Window.Flavor flavor, Supplier<Window> factory) {
    try {
      return factory.get();
    } catch (MpiException e) {
      assumeTrue(
          inC(library, () -> canMake(flavor.ordinal())),
          library + " cannot make this window in C either: " + e.getMessage());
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
