package io.gangway.internal;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Locale;

/** What Gangway prints by itself. Each notice is one write, so ranks' lines do not mix. */
public final class Notices {
  private static volatile int rank = -1;

  private Notices() {}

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

  /** Prints to standard error, with a stack trace. */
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
