package io.gangway.junit;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Stack traces as text, without the frames that lead from a rank's main method to the test. */
final class Stacks {
  private static final Pattern PLUMBING =
      Pattern.compile(
          "\\s+at (\\S*/)?(jdk\\.internal\\.reflect|java\\.lang\\.(reflect|invoke)"
              + "|io\\.gangway\\.junit\\.(TestMethod|RankMain)|org\\.junit\\.platform)\\..*");

  private Stacks() {}

  static String of(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return trimmed(text.toString());
  }

  /** The test's thread, then the others that are neither the JVM's own nor the caller. */
  static String ofThreads(Thread test) {
    StringBuilder text = new StringBuilder(ofThread(test, test.getStackTrace()));
    Thread.getAllStackTraces()
        .forEach(
            (thread, frames) -> {
              ThreadGroup group = thread.getThreadGroup();
              if (!thread.equals(test)
                  && !thread.equals(Thread.currentThread())
                  && group != null
                  && test.getThreadGroup().parentOf(group)) {
                text.append(ofThread(thread, frames));
              }
            });
    return trimmed(text.toString());
  }

  private static String ofThread(Thread thread, StackTraceElement[] frames) {
    return Arrays.stream(frames)
        .map(frame -> "\tat " + frame.toString().replaceFirst("^app//", "") + "\n")
        .collect(Collectors.joining("", "Thread \"" + thread.getName() + "\"\n", ""));
  }

  private static String trimmed(String trace) {
    return trace
        .lines()
        .filter(PLUMBING.asMatchPredicate().negate())
        .collect(Collectors.joining("\n"));
  }
}
