package io.gangway.internal.trace;

import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Passes the user's named regions to the trace, and their durations to a tuning run. */
public final class Regions {
  private static volatile @Nullable ObjLongConsumer<String> meter;

  private Regions() {}

  /** Reports each region's nanoseconds from now on, on the user's thread and outside the gate. */
  public static void measureWith(ObjLongConsumer<String> consumer) {
    meter = consumer;
  }

  /** Begins a region, and returns its start. */
  public static long begin(String name) {
    return mark(Format.REGION_BEGIN, name);
  }

  public static void end(String name, long startNanos) {
    long end = mark(Format.REGION_END, name);
    if (meter != null) {
      meter.accept(name, end - startNanos);
    }
  }

  private static long mark(int type, String name) {
    long now = System.nanoTime();
    Track track = Recorder.track();
    if (track != null) {
      track.region(now, type, name);
    }
    return now;
  }
}
