package io.gangway.compat.communicators;

import static io.gangway.NativeHandles.fromC;
import static io.gangway.NativeHandles.fromFortran;
import static io.gangway.NativeHandles.toC;
import static io.gangway.NativeHandles.toFortran;
import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.ArrayOrder;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.Distribution;
import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.FileMode;
import io.gangway.Group;
import io.gangway.JobInfo;
import io.gangway.Mpi;
import io.gangway.NativeHandles;
import io.gangway.Op;
import io.gangway.ParallelFile;
import io.gangway.Request;
import io.gangway.Session;
import io.gangway.Similarity;
import io.gangway.Status;
import io.gangway.TypeContents;
import io.gangway.Window;
import io.gangway.WindowBounds;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;

class NativeHandlesTest {
  private static final boolean[] FORMS = {false, true};

  private Mpi mpi;

  private static native int reduce(boolean fortran, long comm, long type, long op, int value);

  private static native int groupRank(boolean fortran, long group);

  private static native long windowSize(boolean fortran, long window);

  private static native long fileSize(boolean fortran, long file);

  private static native long reversed(boolean fortran);

  private static native int release(boolean fortran, long comm);

  private static native long lastRank(boolean fortran);

  private static native long datatype(boolean fortran, int which);

  private static native long farByte(boolean oneLength);

  private static native long appending(boolean fortran);

  private static native long window(boolean fortran);

  private static native boolean freeWindow(boolean fortran, long window);

  private static native long file(boolean fortran, String path);

  private static native boolean closeFile(boolean fortran, long file);

  private static native long startReceive(boolean fortran, long comm);

  private static native int received();

  private static native long session(boolean fortran);

  private static native int processSets(boolean fortran, long session);

  private static native boolean finishSession(boolean fortran, long session);

  private static native String describe(boolean hardware);

  private static native int standard();

  @BeforeEach
  void load(Mpi job, MpiLauncher library) {
    mpi = job;
    System.load(CCompiler.sharedLibrary(library, "/c/communicators/library.c").toString());
  }

  private <T> T call(Supplier<T> code) {
    AtomicReference<T> result = new AtomicReference<>();
    mpi.callNative(() -> result.set(code.get()));
    return result.get();
  }

  private static <T> T from(boolean fortran, Class<T> kind, long handle) {
    return fortran ? fromFortran(kind, (int) handle) : fromC(kind, handle);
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
    for (boolean fortran : FORMS) {
      long handle = call(() -> reversed(fortran));
      try (Communicator borrowed = from(fortran, Communicator.class, handle)) {
        assertThat(Members.of(borrowed, world.rank())).containsExactly(1, 0);
        assertRefused(ErrorClass.COMMUNICATOR, "native code", borrowed::disconnect);
      }
      assertThat(call(() -> release(fortran, handle))).isEqualTo(1 - world.rank());
    }
  }

  @MpiTest
  void javaCopiesAGroup(Communicator world) {
    for (boolean fortran : FORMS) {
      long handle = call(() -> lastRank(fortran));
      try (Group copy = from(fortran, Group.class, handle);
          Group all = world.group()) {
        assertThat(copy.ranksIn(all)).containsExactly(1);
      }
      assertThat(call(() -> groupRank(fortran, handle)) == 0).isEqualTo(world.rank() == 1);
    }
    assertThat(fromC(Group.class, toC(Group.empty())).size()).isZero();
  }

  @MpiTest
  void javaCopiesTypesMadeOfCsOwn() {
    List<Datatype> expected =
        List.of(
            Datatype.struct(
                new int[] {3, 1}, new long[] {0, 8}, new Datatype[] {Datatype.INT8, Datatype.LONG}),
            Datatype.INT.subarray(
                new int[] {4, 5}, new int[] {2, 3}, new int[] {1, 0}, ArrayOrder.FORTRAN),
            Datatype.SHORT.distributedArray(
                1,
                new int[] {7, 9},
                List.of(Distribution.block(2), Distribution.cyclic(3, 2)),
                ArrayOrder.C));
    for (boolean fortran : FORMS) {
      IntFunction<Datatype> copy =
          which -> from(fortran, Datatype.class, call(() -> datatype(fortran, which)));
      assertThat(copy.apply(0)).isSameAs(Datatype.UINT64);
      assertRefused(ErrorClass.TYPE, "no counterpart of MPI_LONG_DOUBLE", () -> copy.apply(1));
      for (int i = 0; i < expected.size(); i++) {
        TypeContents wanted = expected.get(i).contents();
        try (Datatype type = copy.apply(2 + i)) {
          assertThat(type.contents())
              .extracting(
                  TypeContents::combiner,
                  TypeContents::integers,
                  TypeContents::addresses,
                  TypeContents::types)
              .containsExactly(
                  wanted.combiner(), wanted.integers(), wanted.addresses(), wanted.types());
        }
      }
    }
    expected.forEach(Datatype::close);
  }

  @MpiTest
  void aDisplacementPastAnIntIsRefused() {
    assumeTrue(Mpi.library().supports(Feature.LARGE_COUNTS), "no constructor takes one");
    for (boolean oneLength : new boolean[] {false, true}) {
      long handle = call(() -> farByte(oneLength));
      assertRefused(ErrorClass.COUNT, "past an int", () -> fromC(Datatype.class, handle));
    }
  }

  @MpiTest
  void javaReducesWithANativeOperation(Communicator world) {
    for (boolean fortran : FORMS) {
      Op appending = from(fortran, Op.class, call(() -> appending(fortran)));
      assertThat(appending.isCommutative()).isFalse();
      assertThat(appending.isPredefined()).isFalse();
      int[] digits = {world.rank() + 1, world.rank() + 7};
      world.allReduce(Data.of(digits), appending);
      assertThat(digits).containsExactly(12, 78);
      assertThat(call(() -> reduce(false, toC(world), toC(Datatype.INT), toC(appending), 3)))
          .isEqualTo(33);
    }
    assertThat(fromFortran(Op.class, toFortran(Op.MAX))).isSameAs(Op.MAX);
  }

  @MpiTest
  void javaBorrowsAWindow(Communicator world) {
    int other = 1 - world.rank();
    for (boolean fortran : FORMS) {
      long handle = call(() -> window(fortran));
      Window window = from(fortran, Window.class, handle);
      assertThat(window.flavor()).isEqualTo(Window.Flavor.ALLOCATED);
      assertThat(window.memory().getIntAt(0)).isEqualTo(40 + world.rank());
      int[] value = new int[1];
      Data data = Data.of(value);
      window.fence();
      assertRefused(ErrorClass.RMA_RANGE, "declareMemory", () -> window.get(data, other, 0));
      assertRefused(ErrorClass.RMA_RANGE, "16 bytes", () -> window.get(data, world.rank(), 4));
      Op appending = from(fortran, Op.class, call(() -> appending(fortran)));
      assertRefused(ErrorClass.OP, "native", () -> window.accumulate(data, other, 0, appending));
      window.declareMemory(other, 16, 4);
      window.get(data, other, 0);
      window.fence();
      window.free();
      assertThat(value).containsExactly(40 + other);
      assertThat(call(() -> windowSize(fortran, handle))).isEqualTo(16);
      assertThat(call(() -> freeWindow(fortran, handle))).isTrue();
    }
  }

  @MpiTest
  void javaBorrowsAFileWithItsView(Communicator world, Path folder) {
    Path path = folder.resolve("rank" + world.rank());
    ParallelFile.open(mpi.self(), path, FileMode.WRITE, FileMode.CREATE)
        .use(file -> file.write(Data.of(new int[] {0, 1, 2, 3, 4})));
    for (boolean fortran : FORMS) {
      long handle = call(() -> file(fortran, path.toString()));
      ParallelFile file = from(fortran, ParallelFile.class, handle);
      assertThat(file.modes()).containsExactlyInAnyOrder(FileMode.READ, FileMode.UNIQUE_OPEN);
      int[] read = {-1, -1, -1};
      assertThat(file.readAt(0, Data.of(read)).count()).isEqualTo(2);
      assertThat(read).containsExactly(1, 3, -1);
      assertRefused(ErrorClass.READ_ONLY, "native code's file", () -> file.write(Data.of(read)));
      file.close();
      assertThat(call(() -> fileSize(fortran, handle))).isEqualTo(20);
      assertThat(call(() -> closeFile(fortran, handle))).isTrue();
    }
  }

  @MpiTest
  void javaCompletesANativeRequest(Communicator world) {
    for (boolean fortran : FORMS) {
      long comm = toC(world);
      Request request = from(fortran, Request.class, call(() -> startReceive(fortran, comm)));
      assertThat(request.test()).isEmpty();
      world.barrier();
      int value = fortran ? 50 : 60;
      world.send(Data.of(new int[] {value + world.rank()}), 1 - world.rank(), 0);
      request.toFuture().join();
      assertThat(received()).isEqualTo(value + 1 - world.rank());
    }
  }

  @MpiTest
  void sessionsPassBothWays(Communicator world) {
    if (!Mpi.library().supports(Feature.SESSIONS)) {
      assertRefused(
          ErrorClass.UNSUPPORTED_OPERATION, "MPI 4.0", () -> fromFortran(Session.class, 1));
      return;
    }
    for (boolean fortran : FORMS) {
      long handle = call(() -> session(fortran));
      Session session = from(fortran, Session.class, handle);
      int sets = session.processSets().size();
      long back = fortran ? toC(session) : toFortran(session);
      assertThat(call(() -> processSets(!fortran, back))).isEqualTo(sets);
      assertThat(session.group(Session.WORLD).size()).isEqualTo(world.size());
      session.finish();
      assertThat(call(() -> processSets(fortran, handle))).isEqualTo(sets);
      assertThat(call(() -> finishSession(fortran, handle))).isTrue();
    }
  }

  @MpiTest
  void theJobAndItsHardwareAreDescribedAsInC() {
    assertThat(Mpi.library().standardVersion()).isEqualTo(standard() / 10 + "." + standard() % 10);
    assertThat(JobInfo.hints()).hasToString(call(() -> describe(false)));
    if (Mpi.library().supports(Feature.HARDWARE_INFO)) {
      assertThat(JobInfo.hardware()).hasToString(call(() -> describe(true)));
    } else {
      assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "MPI 4.1", JobInfo::hardware);
    }
  }

  @MpiTest
  void whatIsNoSuchObjectIsRefused(Communicator world) {
    Map<Class<?>, ErrorClass> kinds = new HashMap<>();
    kinds.put(Communicator.class, ErrorClass.COMMUNICATOR);
    kinds.put(Group.class, ErrorClass.GROUP);
    kinds.put(Op.class, ErrorClass.OP);
    kinds.put(Window.class, ErrorClass.WINDOW);
    if (Mpi.library().supports(Feature.SESSIONS)) {
      kinds.put(Session.class, ErrorClass.SESSION);
    }
    kinds.forEach(
        (kind, error) ->
            assertRefused(error, "not the handle", () -> fromC(kind, toC(Datatype.INT))));
    kinds.put(Datatype.class, ErrorClass.TYPE);
    kinds.put(ParallelFile.class, ErrorClass.FILE);
    kinds.put(Request.class, ErrorClass.REQUEST);
    kinds.forEach(
        (kind, error) -> {
          for (long handle : new long[] {0, 12, -1}) {
            assertRefused(error, "not the handle", () -> fromC(kind, handle));
          }
          for (int handle : new int[] {-1, 3_000}) {
            assertRefused(error, "not the handle", () -> fromFortran(kind, handle));
          }
        });
    long none = NativeHandles.constant("MPI_COMM_NULL");
    assertRefused(ErrorClass.COMMUNICATOR, "not the handle", () -> fromC(Communicator.class, none));
    assertRefused(ErrorClass.ARGUMENT, "Status is not one of", () -> fromC(Status.class, 1));
    assertRefused(ErrorClass.OP, "no native handle", () -> toC(Op.ofInts(Math::max)));
    try (Communicator again = fromC(Communicator.class, toC(world))) {
      assertThat(again.compare(world)).isEqualTo(Similarity.IDENTICAL);
    }
  }
}
