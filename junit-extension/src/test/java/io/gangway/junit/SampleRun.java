package io.gangway.junit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Event;

/** A JUnit run of some {@link Samples} on the first library. */
record SampleRun(EngineExecutionResults results, Path records) {
  /** Takes the folder for records and a sample's name. */
  public static void main(String[] args) {
    of(Path.of(args[0]), Map.of(), args[1]);
  }

  static SampleRun of(Path records, Map<String, String> settings, String... samples) {
    Map<String, String> properties = new HashMap<>();
    properties.put("gangway.test.mpirun", MpiLauncher.all().get(0).path().toString());
    properties.put("gangway.test.only", "");
    properties.put("gangway.test.ranks", "");
    properties.put("gangway.test.jvmArgs", "-D" + Samples.RECORDS + "=" + records);
    properties.putAll(settings);
    Properties before = (Properties) System.getProperties().clone();
    System.getProperties().putAll(properties);
    try {
      return new SampleRun(execute(List.of(samples)), records);
    } finally {
      System.setProperties(before);
    }
  }

  /** Runs samples under the settings of this JVM. */
  static EngineExecutionResults execute(List<String> samples) {
    DiscoverySelector[] selectors =
        Arrays.stream(Samples.class.getDeclaredMethods())
            .filter(method -> samples.contains(method.getName()))
            .map(method -> DiscoverySelectors.selectMethod(Samples.class, method))
            .toArray(DiscoverySelector[]::new);
    return EngineTestKit.engine("junit-jupiter").selectors(selectors).execute();
  }

  /** The result of the sample's first invocation or, if it had none, of the sample itself. */
  TestExecutionResult result(String sample) {
    return finished(sample).getRequiredPayload(TestExecutionResult.class);
  }

  String displayName(String sample) {
    return finished(sample).getTestDescriptor().getDisplayName();
  }

  String message(String sample, TestExecutionResult.Status status) {
    TestExecutionResult result = result(sample);
    assertThat(result.getStatus()).as("%s", result).isEqualTo(status);
    return result.getThrowable().map(Throwable::getMessage).orElse("");
  }

  /** The result of the run as a whole, which ends last. */
  TestExecutionResult overall() {
    List<Event> events = results.containerEvents().finished().list();
    return events.get(events.size() - 1).getRequiredPayload(TestExecutionResult.class);
  }

  /** The ids of the processes that ran the samples whose names begin so. */
  static List<Long> pids(Path records, String sample) {
    return Arrays.stream(records.toFile().listFiles())
        .map(File::getName)
        .filter(name -> name.startsWith(sample))
        .map(name -> Long.valueOf(name.substring(name.lastIndexOf('.') + 1)))
        .sorted()
        .toList();
  }

  /** An ended process stays listed, without a command, until its parent collects it. */
  static void assertEnds(long pid) {
    eventually(() -> ProcessHandle.of(pid).flatMap(process -> process.info().command()).isEmpty());
  }

  static void eventually(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  private Event finished(String sample) {
    return results
        .allEvents()
        .finished()
        .filter(
            event ->
                event.getTestDescriptor().getSource().orElse(null) instanceof MethodSource source
                    && source.getMethodName().equals(sample))
        .findFirst()
        .orElseThrow();
  }
}
