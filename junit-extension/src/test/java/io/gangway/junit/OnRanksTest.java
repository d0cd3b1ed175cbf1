package io.gangway.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Mpi;
import io.gangway.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestMethodOrder;

/** What a test finds on its ranks. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OnRanksTest {
  private static List<String> previousCalls = List.of();
  private static int testsRun;

  private final List<String> calls = new ArrayList<>();
  private Communicator given;

  static final class FirstLibrary implements Predicate<MpiLauncher> {
    @Override
    public boolean test(MpiLauncher launcher) {
      return launcher.equals(MpiLauncher.all().get(0));
    }
  }

  @BeforeEach
  void before(Communicator world) {
    calls.add("before on " + world.size());
    given = world;
    testsRun++;
  }

  @AfterEach
  void after(Mpi mpi) {
    calls.add("after on " + mpi.world().size());
    previousCalls = calls;
  }

  @MpiTest
  @Order(1)
  void leavesAStrayMessage(Communicator world) {
    assertThat(world).isSameAs(given);
    if (world.rank() == 0) {
      world.send(Data.of(new int[] {1}), 1, 0);
    }
  }

  @MpiTest
  @Order(2)
  void findsNothingOfTheTestBefore(Communicator world) {
    assertThat(calls).containsExactly("before on 2");
    int[] value = {2};
    if (world.rank() == 0) {
      world.send(Data.of(value), 1, 0);
    } else {
      world.receive(Data.of(value), 0, 0);
    }
    assertThat(value).containsExactly(2);
  }

  @MpiTest
  @Order(3)
  void theTestBeforeWasTornDown() {
    assumeTrue(testsRun > 1, "needs an earlier test in its job");
    assertThat(previousCalls).containsExactly("before on 2", "after on 2");
  }

  @MpiTest
  void sharesAnEmptyFolder(Path folder, Communicator world) throws IOException {
    assertThat(folder).isEmptyDirectory();
    world.barrier();
    Files.writeString(folder.resolve("from" + world.rank()), "rank " + world.rank());
    world.barrier();
    int other = 1 - world.rank();
    assertThat(folder.resolve("from" + other)).hasContent("rank " + other);
  }

  @MpiTest
  void runsOnTheLibraryThatItNames(MpiLauncher launcher) throws IOException {
    assertThat(Files.readString(Path.of("/proc/self/maps")))
        .contains(launcher.library().orElseThrow().toRealPath().toString());
  }

  @MpiTest(
      ranks = 3,
      jvmArgs = {"-Dgreeting=two words; $HOME", "-XX:+UseG1GC"},
      environment = "GREETING=a=b 'c'",
      libraries = FirstLibrary.class)
  void getsItsSettingsAsWritten(Communicator world) {
    assertThat(world.allReduce(1, Op.SUM)).isEqualTo(3);
    assertThat(System.getProperty("greeting")).isEqualTo("two words; $HOME");
    assertThat(System.getenv("GREETING")).isEqualTo("a=b 'c'");
  }

  @MpiTest(tcp = true)
  void tcpCarriesTheMessages(Communicator world) throws IOException {
    Data message = Data.of(new byte[4 << 20]);
    long before = loopbackBytes();
    world.barrier();
    world.broadcast(message, 0);
    world.barrier();
    assertThat(loopbackBytes() - before).isGreaterThan(4 << 20);
  }

  private static long loopbackBytes() throws IOException {
    return Long.parseLong(
        Files.readString(Path.of("/proc/net/dev")).replaceFirst("(?s).*\\blo:\\s*(\\d+).*", "$1"));
  }

  @Nested
  class Inner {
    @BeforeEach
    void beforeInner() {
      calls.add("inner");
    }

    @MpiTest
    void isSetUpFromTheOutsideIn() {
      assertThat(calls).containsExactly("before on 2", "inner");
    }
  }
}
