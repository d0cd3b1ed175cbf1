package io.gangway.internal.trace;

import io.gangway.TraceMode;
import io.gangway.internal.settings.Settings;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is settled before MPI starts: each rank's file, and the time in nanoseconds since 1970. */
public record TraceSettings(String folder, TraceMode mode, int bytes, long wallBeforeInit) {
  private static final String SIZE = "trace.size";
  private static final int DEFAULT_BYTES = 32 << 20;
  private static final int PROFILE_BYTES = 768 << 10;
  private static final int LEAST_BYTES = 256 << 10;
  private static final int MOST_BYTES = 1 << 30;

  /** The settings, or null if no trace is wanted. Throws if they cannot be understood. */
  public static @Nullable TraceSettings read() {
    String folder = Settings.text("trace");
    if (folder == null) {
      return null;
    }
    String size = Settings.text(SIZE);
    TraceMode mode = Settings.choice("trace.mode", TraceMode.FULL);
    int usual = mode == TraceMode.PROFILE ? PROFILE_BYTES : DEFAULT_BYTES;
    return new TraceSettings(folder, mode, size == null ? usual : parseSize(size), wallNanos());
  }

  /** The time between two samples of what the threads and the collector have used. */
  long samplePeriodNanos() {
    return mode == TraceMode.PROFILE ? 100_000_000 : 10_000_000;
  }

  /** The length of a call, or of the time before it, from which its line is never inferred. */
  long slowNanos() {
    return mode == TraceMode.EXACT ? 0 : samplePeriodNanos() / 10;
  }

  static long wallNanos() {
    Instant now = Instant.now();
    return now.getEpochSecond() * 1_000_000_000 + now.getNano();
  }

  static int parseSize(String text) {
    Matcher size =
        Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*(?:([kmg])i?)?b?")
            .matcher(text.toLowerCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "kmg".indexOf(size.group(2)) + 1;
      double bytes = Double.parseDouble(size.group(1)) * Math.pow(1024, power);
      if (bytes >= LEAST_BYTES && bytes <= MOST_BYTES) {
        return (int) bytes;
      }
    }
    throw Settings.invalid(SIZE, text, "a size from 256k to 1g, such as 64m");
  }
}
