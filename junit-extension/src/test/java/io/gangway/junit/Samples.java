package io.gangway.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Pointer;
import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;

/** Tests that go wrong on purpose. Only {@link SampleRun} runs them, in this order. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class Samples {
  /** The property that names the folder in which ranks leave their process ids. */
  static final String RECORDS = "sample.records";

  @MpiTest
  @Order(1)
  void passes(Communicator world) {
    note("passes", world);
  }

  @MpiTest
  @Order(2)
  void skips(Communicator world) {
    note("skips", world);
    assumeTrue(world.size() > 2, "needs three ranks");
  }

  @MpiTest
  @Order(3)
  void failsOnRankOne(Communicator world) {
    note("failsOnRankOne", world);
    System.out.println("printed by " + world.rank());
    assertThat(world.rank()).as("the rank").isZero();
    world.barrier();
  }

  @MpiTest(timeoutSeconds = 2)
  @Order(4)
  void hangs(Communicator world) {
    note("hangs", world);
    if (world.rank() == 0) {
      waitsForAMessage(world);
    } else {
      waitsInABarrier(world);
    }
  }

  @MpiTest
  @Order(5)
  void crashesOnRankOne(Communicator world) {
    note("crashesOnRankOne", world);
    world.barrier();
    if (world.rank() == 1) {
      System.err.println("about to crash");
      new Pointer(8).setInt(0, 1);
    }
    world.barrier();
  }

  @MpiTest
  @Order(6)
  void skipsOnRankOne(Communicator world) {
    assumeTrue(world.rank() == 0, "only rank 0 can");
  }

  /** Pure Java cannot misuse JNI, so this prints what the JVM would. */
  @MpiTest(ranks = 1, jvmArgs = "-Xcheck:jni")
  @Order(8)
  void causesAJniWarning() {
    System.out.println("WARNING in native method: JNI call made without checking exceptions");
  }

  @MpiTest(ranks = 1, jvmArgs = "-Xcheck:jni")
  @Order(7)
  void causesNoJniWarning(Communicator world) {
    world.barrier();
  }

  @MpiTest(ranks = 1)
  void findsTheEarlierJobGone() {
    assertThat(SampleRun.pids(Path.of(System.getProperty(RECORDS)), "passes"))
        .isNotEmpty()
        .allSatisfy(SampleRun::assertEnds);
  }

  @MpiTest(ranks = 1, jvmArgs = "-XX:+NoSuchOption")
  void cannotStart() {}

  @MpiTest(ranks = 1)
  void spoilsTheFinish() {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(7)));
  }

  @MpiTest(verify = true)
  void leavesAMessage(Communicator world) {
    if (world.rank() == 1) {
      world.send(Data.of(new int[1]), 0, 7);
    }
  }

  @MpiTest(verify = true)
  void makesNoMistake(Communicator world) {
    world.sendReceive(Data.of(new int[1]), 1 - world.rank(), 0, 1 - world.rank(), 0);
  }

  @MpiTest
  void wantsAnotherParameter(TestInfo info) {}

  @MpiTest(environment = "NO_VALUE")
  void hasABadVariable() {}

  @MpiTest(ranks = 0)
  void hasNoRanks() {}

  @MpiTest(ranks = 3, timeoutSeconds = 1)
  @Order(10)
  void computes(Communicator world) {
    int own = square(10 + world.rank());
    System.out.println("square " + own);
    assertThat(world.allReduce(own, Op.SUM)).isEqualTo(100 + 121 + 144);
  }

  @MpiTest(ranks = 3)
  @Order(11)
  void failsOnRankZero(Communicator world) {
    if (world.rank() == 0) {
      throw new AssertionError("planted");
    }
    world.allReduce(square(20 + world.rank()), Op.SUM);
  }

  @MpiTest(ranks = 1)
  @Order(12)
  void computesAlone(Communicator world) {
    assertThat(world.allReduce(square(10), Op.SUM)).isEqualTo(100);
  }

  @MpiTest(ranks = 1)
  @Order(13)
  void failsAlone() {
    throw new AssertionError("planted");
  }

  @MpiTest(ranks = 1)
  @Order(14)
  void passesAlone(Communicator world, Path folder, MpiLauncher launcher) throws IOException {
    note("passesAlone", world);
    assertThat(folder).isEmptyDirectory();
    assertThat(Files.isSameFile(Mpi.library().path(), launcher.library().orElseThrow())).isTrue();
  }

  @MpiTest(ranks = {1, 2})
  void passesOnOneOrTwo(Communicator world) {
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(world.size());
  }

  /** Where debuggers stop. */
  private static int square(int value) {
    return value * value;
  }

  /** Stays busy until its host is killed. */
  @MpiTest
  void waitsForEver(Communicator world) {
    note("waitsForEver", world);
    waitsForAMessage(world);
  }

  private static void waitsForAMessage(Communicator world) {
    world.receive(Data.of(new int[1]), Communicator.ANY_SOURCE, 0);
  }

  private static void waitsInABarrier(Communicator world) {
    world.barrier();
  }

  private static void note(String test, Communicator world) {
    Path folder = Path.of(System.getProperty(RECORDS));
    try {
      Files.createFile(
          folder.resolve(test + "." + world.rank() + "." + ProcessHandle.current().pid()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
