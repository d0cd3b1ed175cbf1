package io.gangway.compat.tuning;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Op;
import io.gangway.Window;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiLauncher.Family;
import io.gangway.junit.MpiTest;
import io.gangway.tuning.Binding;
import io.gangway.tuning.PerformanceHandle;
import io.gangway.tuning.PerformanceSession;
import io.gangway.tuning.PerformanceVariable;
import io.gangway.tuning.Tuning;
import io.gangway.tuning.Value;
import java.util.ArrayList;
import java.util.List;

class PerformanceVariablesTest {
  private static final String UNEXPECTED = "pml_ob1_unexpected_msgq_length";

  private static void exchange(Communicator world, int messages) {
    for (int i = 0; i < messages; i++) {
      if (world.rank() == 0) {
        world.send(Data.of(new long[3]), 1, 0);
      } else {
        world.receive(Data.of(new long[10]), Communicator.ANY_SOURCE, 0);
      }
    }
  }

  @MpiTest
  void everyVariableIsReadOrRefused(Communicator world, MpiLauncher library) {
    List<String> read = new ArrayList<>();
    try (Tuning tuning = Tuning.open()) {
      for (PerformanceVariable variable : tuning.performanceVariables()) {
        try {
          Value value = variable.binding() == Binding.NONE ? variable.read() : variable.read(world);
          assertThat(value.type()).isEqualTo(variable.type());
          read.add(variable.name());
        } catch (MpiException e) {
          assertThat(variable.name()).as(e.getMessage()).matches("(mtl_psm2|osc)_.*");
        }
      }
    }
    assertThat(read).filteredOn(name -> name.startsWith("gangway_")).hasSize(8);
    assertThat(read.contains(UNEXPECTED)).isEqualTo(library.family() == Family.OPEN_MPI);
  }

  @MpiTest
  void theUnexpectedQueueRisesWithUnreceivedMessages(Communicator world, MpiLauncher library) {
    assumeTrue(library.family() == Family.OPEN_MPI, "only Open MPI has the variable");
    try (Tuning tuning = Tuning.open()) {
      PerformanceHandle queue =
          tuning.newSession().bind(tuning.performanceVariable(UNEXPECTED), world).start();
      for (int waiting = 5; waiting <= 15; waiting += 5) {
        if (world.rank() == 0) {
          exchange(world, 5);
          world.send(Data.empty(), 1, 1);
          world.receive(Data.empty(), 1, 1);
        } else {
          // Messages keep their order, so the five have arrived once this one has.
          world.receive(Data.empty(), 0, 1);
          assertThat(queue.read().asLongs()).containsExactly(waiting, 0);
          world.send(Data.empty(), 0, 1);
        }
      }
      if (world.rank() == 1) {
        exchange(world, 15);
        assertThat(queue.read().asLongs()).containsExactly(0, 0);
      }
    }
  }

  @MpiTest
  void aBoundVariableRefusesMisuse(Communicator world, MpiLauncher library) {
    assumeTrue(library.family() == Family.OPEN_MPI, "only Open MPI has a bound variable");
    try (Tuning tuning = Tuning.open()) {
      PerformanceVariable variable = tuning.performanceVariable(UNEXPECTED);
      Communicator copy = world.duplicate();
      PerformanceHandle queue = tuning.newSession().bind(variable, copy);

      assertRefused(ErrorClass.ARGUMENT, "one communicator", variable::read)
          .hasMessageContaining("no object");
      assertRefused(ErrorClass.ARGUMENT, "one communicator", () -> variable.read(Op.SUM));
      assertRefused(ErrorClass.ARGUMENT, "one communicator", () -> variable.read("world"));
      assertRefused(ErrorClass.READ_ONLY, "read-only", queue::reset);
      assertRefused(ErrorClass.UNSUPPORTED_OPERATION, "continuous", queue::stop);
      copy.close();
      assertRefused(ErrorClass.COMMUNICATOR, "has been closed", queue::read);
    }
  }

  @MpiTest
  void aWindowsCounterIsResetButNeverWritten(Communicator world, MpiLauncher library) {
    assumeTrue(library.family() == Family.OPEN_MPI, "only Open MPI has a window's variable");
    Window window = Window.allocateShared(world, Datatype.LONG, 1);
    try (Tuning tuning = Tuning.open()) {
      PerformanceHandle retries =
          tuning.newSession().bind(tuning.performanceVariable("osc_rdma_put_retry_count"), window);
      Value none = retries.readAndReset();

      assertThat(none.asLong()).isZero();
      assertRefused(ErrorClass.READ_ONLY, "reset, but not written", () -> retries.write(none));
      window.free();
      assertRefused(ErrorClass.WINDOW, "has been", retries::read);
    }
  }

  @MpiTest
  void gangwaysCountersStartStopAndResetInEachSessionApart(Communicator world) {
    String way = world.rank() == 0 ? "sent" : "received";
    int peer = 1 - world.rank();
    try (Tuning tuning = Tuning.open()) {
      PerformanceVariable messages = tuning.performanceVariable("gangway_messages_" + way);
      long earlier = messages.read().asLongs()[peer];
      PerformanceSession session = tuning.newSession();
      PerformanceHandle count = session.bind(messages);
      PerformanceHandle bytes = session.bind(tuning.performanceVariable("gangway_bytes_" + way));
      PerformanceHandle other = tuning.newSession().bind(messages).start();

      exchange(world, 1);
      session.start();
      exchange(world, 2);
      session.stop();
      exchange(world, 4);

      Value two = count.read();
      assertThat(two.asLongs()).hasSize(3).containsOnly(0, 2);
      assertThat(bytes.readAndReset().asLongs()[peer]).isEqualTo(48);
      assertThat(bytes.read().asLongs()).containsOnly(0);
      assertThat(other.read().asLongs()[peer]).isEqualTo(7);
      assertThat(messages.read().asLongs()[peer]).isEqualTo(earlier + 7);
      other.write(two);
      session.reset();
      assertThat(other.read()).isEqualTo(two);
      assertThat(count.read().asLongs()).containsOnly(0);
      session.close();
      assertRefused(ErrorClass.ARGUMENT, "has been closed", count::read);
    }
  }

  @MpiTest
  void timeBlockedRisesWhileARankWaits(Communicator world) throws InterruptedException {
    try (Tuning tuning = Tuning.open()) {
      PerformanceHandle blocked =
          tuning.newSession().bind(tuning.performanceVariable("gangway_blocked_seconds")).start();
      // It is sampled, so rank 0 keeps rank 1 waiting until a sample has caught that.
      int seen = 0;
      while (seen == 0) {
        Thread.sleep(world.rank() == 0 ? 20 : 0);
        world.barrier();
        seen = world.allReduce(world.rank() == 1 && blocked.read().asDouble() > 0 ? 1 : 0, Op.MAX);
      }
      assertThat(blocked.read().asDouble()).as("seconds, not nanoseconds").isLessThan(60);
    }
  }
}
