package io.gangway.compat.communicators;

import static io.gangway.NativeHandles.toC;
import static io.gangway.NativeHandles.toFortran;
import static io.gangway.compat.communicators.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.Communicator;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.Group;
import io.gangway.Mpi;
import io.gangway.NativeHandles;
import io.gangway.Op;
import io.gangway.ParallelFile;
import io.gangway.Similarity;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.BeforeEach;

class NativeHandlesTest {
  private Mpi mpi;

  private static native int reduce(boolean fortran, long comm, long type, long op, int value);

  private static native int groupRank(boolean fortran, long group);

  private static native long windowSize(boolean fortran, long window);

  private static native long fileSize(boolean fortran, long file);

  private static native long reversed(boolean fortran);

  private static native int release(boolean fortran, long comm);

  @BeforeEach
  void load(Mpi job, MpiLauncher library) {
    mpi = job;
    System.load(CCompiler.sharedLibrary(library, "/c/communicators/library.c").toString());
  }

  private long call(LongSupplier code) {
    long[] result = new long[1];
    mpi.callNative(() -> result[0] = code.getAsLong());
    return result[0];
  }

  @MpiTest(ranks = 3)
  void nativeCodeReducesOnAPart(Communicator world) {
    int value = world.rank() + 5;
    int product = world.rank() == 1 ? 6 : 5 * 7;
    try (Communicator part = world.split(world.rank() % 2, -value);
        Group group = part.group()) {
      assertThat(call(() -> reduce(false, toC(part), toC(Datatype.INT), toC(Op.PRODUCT), value)))
          .isEqualTo(product);
      assertThat(
              call(
                  () ->
                      reduce(
                          true,
                          toFortran(part),
                          toFortran(Datatype.INT),
                          toFortran(Op.PRODUCT),
                          value)))
          .isEqualTo(product);
      assertThat(call(() -> groupRank(false, toC(group)))).isEqualTo(part.rank());
      assertThat(call(() -> groupRank(true, toFortran(group)))).isEqualTo(part.rank());
    }
  }

  @MpiTest
  void nativeCodeSeesWindowsAndFiles(Communicator world, Path folder) throws IOException {
    Window window = Window.allocate(world, Datatype.LONG, 8, WindowBounds.UNCHECKED);
    assertThat(call(() -> windowSize(false, toC(window)))).isEqualTo(64);
    assertThat(call(() -> windowSize(true, toFortran(window)))).isEqualTo(64);
    window.free();

    Path path = Files.write(folder.resolve("rank" + world.rank()), new byte[23]);
    ParallelFile file = ParallelFile.open(mpi.self(), path, FileMode.READ);
    assertThat(call(() -> fileSize(false, toC(file)))).isEqualTo(23);
    assertThat(call(() -> fileSize(true, toFortran(file)))).isEqualTo(23);
    file.close();
  }

  @MpiTest
  void javaBorrowsANativeCommunicator(Communicator world) {
    for (boolean fortran : new boolean[] {false, true}) {
      long handle = call(() -> reversed(fortran));
      try (Communicator borrowed =
          fortran
              ? NativeHandles.communicatorFromFortran((int) handle)
              : NativeHandles.communicatorFromC(handle)) {
        assertThat(Members.of(borrowed, world.rank())).containsExactly(1, 0);
        assertRefused(ErrorClass.COMMUNICATOR, "native code", borrowed::disconnect);
      }
      assertThat(call(() -> release(fortran, handle))).isEqualTo(1 - world.rank());
    }
  }

  @MpiTest
  void whatIsNoCommunicatorIsRefused(Communicator world) {
    for (long handle :
        new long[] {0, 12, NativeHandles.constant("MPI_COMM_NULL"), toC(Datatype.INT), -1}) {
      assertRefused(
          ErrorClass.COMMUNICATOR, "not the handle", () -> NativeHandles.communicatorFromC(handle));
    }
    for (int handle : new int[] {-1, 3_000}) {
      assertRefused(
          ErrorClass.COMMUNICATOR,
          "not the handle",
          () -> NativeHandles.communicatorFromFortran(handle));
    }
    assertRefused(ErrorClass.OP, "no native handle", () -> toC(Op.ofInts(Math::max)));
    try (Communicator again = NativeHandles.communicatorFromC(toC(world))) {
      assertThat(again.compare(world)).isEqualTo(Similarity.IDENTICAL);
    }
  }
}
