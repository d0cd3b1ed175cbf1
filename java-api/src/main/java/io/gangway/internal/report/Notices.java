package io.gangway.internal.report;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;

/** What Gangway prints by itself. Each notice is one write, so ranks' lines do not mix. */
public final class Notices {
  private static final int LISTED = 20;

  private static volatile int rank = -1;

  private Notices() {}

  /** Prints a heading, and the first few of the items on a line each. */
  public static void list(String heading, List<?> items) {
    StringBuilder report = new StringBuilder(heading).append(':');
    items.stream().limit(LISTED).forEach(item -> report.append("\n\t").append(item));
    if (items.size() > LISTED) {
      report.append("\n\tand ").append(items.size() - LISTED).append(" more");
    }
    print(report.toString());
  }

  /** This process's rank in the world, or -1 before it is known. */
  public static int rank() {
    return rank;
  }

  /** Names this process in later notices and exceptions. */
  public static void setRank(int worldRank) {
    rank = worldRank;
  }

  /** Prints to standard error. */
  public static void print(String text) {
    String who = rank < 0 ? "gangway: " : "gangway: rank " + rank + ": ";
    System.err.print(who + text.stripTrailing() + "\n");
    System.err.flush();
  }

  public static void print(String text, Throwable cause) {
    StringWriter trace = new StringWriter();
    cause.printStackTrace(new PrintWriter(trace));
    print(text + "\n" + trace);
  }

  /** A duration for people. */
  public static String seconds(long nanos) {
    return String.format(Locale.ROOT, "%.3f s", nanos / 1e9);
  }
}
