package io.gangway.compat.tuning;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.ErrorClass;
import io.gangway.compat.support.CCompiler;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiLauncher.Family;
import io.gangway.junit.MpiTest;
import io.gangway.tuning.Event;
import io.gangway.tuning.EventQueue;
import io.gangway.tuning.EventSource;
import io.gangway.tuning.EventType;
import io.gangway.tuning.PerformanceClass;
import io.gangway.tuning.PerformanceHandle;
import io.gangway.tuning.PerformanceVariable;
import io.gangway.tuning.Tuning;
import io.gangway.tuning.Value;
import io.gangway.tuning.ValueType;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What no tested library offers, against a stand-in that is preloaded over a real one. */
class EventsTest {
  @MpiTest
  void anUnknownEventTypeIsRefused() {
    try (Tuning tuning = Tuning.open()) {
      assertRefused(
          ErrorClass.ARGUMENT, "has no event type 'arrival'", () -> tuning.eventType("arrival"));
    }
  }

  @MpiTest
  void categoriesAndSourcesAgreeWithTheEventTypes() {
    try (Tuning tuning = Tuning.open()) {
      int stamp = tuning.categoryStamp();
      assertThat(tuning.categories().stream().flatMap(category -> category.eventTypes().stream()))
          .hasSameSizeAs(tuning.eventTypes());
      assertThat(tuning.eventSources().isEmpty()).isEqualTo(tuning.eventTypes().isEmpty());
      assertThat(tuning.categoryStamp()).isPositive().isEqualTo(stamp);
    }
  }

  @ParameterizedTest
  @MethodSource("io.gangway.compat.support.OnePerFamily#launchers")
  void eventsAndEveryClassOfVariableReachJava(MpiLauncher launcher) {
    assumeTrue(launcher.family() == Family.MPICH, "Open MPI 4 and 5 have no MPI_T events");
    launcher
        .job()
        .withoutLauncher()
        .environment(
            "LD_PRELOAD",
            System.getenv().getOrDefault("LD_PRELOAD", "")
                + " "
                + CCompiler.sharedLibrary(launcher, "/c/fake_tools.c", "-Wno-unused-parameter")
                    .toString())
        .java(1, Listener.class)
        .run()
        .assertSuccess();
  }

  static final class Listener {
    public static void main(String[] args) {
      try (Tuning tuning = Tuning.open()) {
        assertThat(tuning.performanceVariables())
            .extracting(PerformanceVariable::performanceClass)
            .startsWith(PerformanceClass.values());
        EventType type = tuning.eventType("fake_arrival");
        assertThat(type.elementTypes()).containsExactly(ValueType.INT, ValueType.DOUBLE);
        EventQueue queue = type.listen(2);
        PerformanceHandle handle = tuning.newSession().bind(tuning.performanceVariable("fake_6"));

        assertThat(tuning.categories().get(0).eventTypes()).isEmpty();
        assertThat(tuning.categories().get(1).eventTypes())
            .extracting(EventType::name)
            .containsExactly("fake_arrival");
        assertThat(tuning.eventSources())
            .extracting(
                EventSource::name,
                EventSource::description,
                EventSource::isOrdered,
                EventSource::seconds)
            .hasSize(5)
            .startsWith(
                tuple("source_0", "clock 0", true, 0.0), tuple("source_1", "clock 1", false, 0.25));
        queue.setHints(Map.of("registration", "a", "callback", "b", "unknown", "c"));
        assertThat(queue.hints()).isEqualTo(Map.of("registration", "a", "callback", "b"));

        handle.start().stop();
        assertThat(tuning.categoryStamp()).isEqualTo(103);
        assertThat(queue.drain())
            .extracting(Event::toString)
            .containsExactly(
                "Event[source=source_4, seconds=0.5, elements=[-1, 0.25]]",
                "Event[source=source_4, seconds=1.0, elements=[-2, 0.5]]");
        assertThat(queue.dropped()).as("one to the full queue, two by the library").isEqualTo(3);

        Value read = handle.readAndReset();
        assertThat(read.asLong()).isEqualTo(4_000_000_001L);
        assertThat(handle.read().asLong()).isZero();
        handle.write(read);
        assertThat(handle.read()).isEqualTo(read);
        handle.reset();
        assertThat(handle.read().asLong()).isEqualTo(7);

        handle.start();
        assertThat(queue.drain()).extracting(Event::seconds).containsExactly(2.0, 2.5);
        queue.close();
        assertRefused(ErrorClass.ARGUMENT, "has been closed", queue::drain);
      }
    }
  }
}
