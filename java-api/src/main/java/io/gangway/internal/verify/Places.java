package io.gangway.internal.verify;

import io.gangway.bridge.FingerprintCalls;
import io.gangway.internal.core.Caller;
import io.gangway.internal.judge.Event.Place;
import io.gangway.internal.report.CallSite;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the line of the program that has called Gangway. Naming frames is slow, so that is done
 * once for each fingerprint, which covers the frames from here down to that line.
 */
final class Places {
  private static final int MOST_KNOWN = 10_000;
  private static final int MOST_FRAMES = FingerprintCalls.start();
  private static final Map<Long, Place> KNOWN = new ConcurrentHashMap<>();

  /** How deep the program's line has been found. An update that is lost is only made again. */
  private static volatile int deepest = 1;

  private Places() {}

  static Place here(String function) {
    int frames = deepest;
    // Whether JVMTI shows a virtual thread's frames or its carrier's depends on the JDK.
    long fingerprint = Caller.current().isVirtual() ? 0 : FingerprintCalls.take(frames);
    if (fingerprint == 0) {
      return new Place(function, CallSite.line());
    }
    Long key = fingerprint + function.hashCode();
    Place place = KNOWN.get(key);
    if (place != null && place.function().equals(function)) {
      return place;
    }
    place = new Place(function, CallSite.line());
    // This counts from the same frame as the fingerprint does.
    int depth = CallSite.depth();
    if (depth <= frames) {
      if (KNOWN.size() >= MOST_KNOWN) {
        KNOWN.clear();
      }
      KNOWN.put(key, place);
    } else if (depth <= MOST_FRAMES) {
      deepest = depth;
    }
    return place;
  }
}
