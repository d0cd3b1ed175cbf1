package io.gangway.analysis.model;

import java.util.BitSet;
import java.util.Locale;
import java.util.StringJoiner;

/** Figures and lists of ranks as people read them. */
public final class Words {
  public static final long MICROSECOND = 1_000;
  public static final long MILLISECOND = 1_000_000;
  public static final long SECOND = 1_000_000_000;

  private static final int MAX_RUNS = 6;

  private Words() {}

  /** Writes a length of time. */
  public static String time(long nanos) {
    if (nanos >= SECOND) {
      return format("%.2f s", nanos / 1e9);
    }
    if (nanos >= MILLISECOND) {
      return format(nanos >= 100 * MILLISECOND ? "%.0f ms" : "%.1f ms", nanos / 1e6);
    }
    return nanos == 0
        ? "0"
        : format(nanos >= 10 * MICROSECOND ? "%.0f us" : "%.1f us", nanos / 1e3);
  }

  /** Writes a size. */
  public static String bytes(long bytes) {
    return bytes < 1_000_000 ? format("%,d B", bytes) : format("%,.1f MB", bytes / 1e6);
  }

  /** Writes a part of a whole. */
  public static String percent(double part) {
    return format("%.0f%%", 100 * part);
  }

  /** Writes a number of things, such as {@code 1 message} or {@code 2,000 messages}. */
  public static String count(long count, String thing) {
    return format("%,d %s%s", count, thing, count == 1 ? "" : "s");
  }

  /** Writes a set of ranks, such as {@code ranks 0-3, 7}. */
  public static String ranks(BitSet ranks) {
    StringJoiner runs = new StringJoiner(", ", ranks.cardinality() == 1 ? "rank " : "ranks ", "");
    int first = ranks.nextSetBit(0);
    for (int run = 0; first >= 0 && run < MAX_RUNS; run++) {
      int last = ranks.nextClearBit(first) - 1;
      runs.add(first == last ? "" + first : first + (last == first + 1 ? ", " : "-") + last);
      first = ranks.nextSetBit(last + 1);
    }
    return first < 0
        ? runs.toString()
        : runs + " and " + ranks.get(first, ranks.length()).cardinality() + " more";
  }

  /** Starts a sentence. */
  public static String capital(String text) {
    return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
  }

  /** Formats alike in every locale. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is no dependency.
  public static String format(String pattern, Object... arguments) {
    return String.format(Locale.ROOT, pattern, arguments);
  }
}
