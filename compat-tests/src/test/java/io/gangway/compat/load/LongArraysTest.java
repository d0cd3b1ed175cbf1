package io.gangway.compat.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.compat.support.OneLibrary;
import io.gangway.junit.JobResult;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * With default settings, a call on a long array never keeps the program's other code from a
 * collection. The ranks of an {@code MpiTest} always have a second thread, so these jobs are plain
 * programs. They are not tagged as slow because they must run on every JDK.
 */
class LongArraysTest {
  @TempDir Path folder;

  private void assertPasses(String collector, String... cases) {
    String[] args =
        Stream.concat(Stream.of(folder.toString()), Stream.of(cases)).toArray(String[]::new);
    JobResult result =
        OneLibrary.launcher()
            .job()
            .jvmArgs(collector)
            .java(2, LongArraysJob.class, args)
            .run()
            .assertSuccess();
    assertThat(cases).allSatisfy(name -> assertThat(result.stdout()).contains("0 passed " + name));
  }

  /** The pool comes last, since its thread stays and would hide a fault in any later case. */
  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
  void threadsCallbacksAndReductionsCanCollect(String collector) {
    assertPasses(
        collector, "thread", "reduction", "later-callback", "running-callback", "common-pool");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseSerialGC", "-XX:+UseG1GC"})
  void aVirtualThreadCanCollect(String collector) {
    assumeTrue(Runtime.version().feature() >= 21, "virtual threads need JDK 21");
    assertPasses(collector, "virtual-thread");
  }
}
