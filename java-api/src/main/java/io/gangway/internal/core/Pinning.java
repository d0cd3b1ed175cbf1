package io.gangway.internal.core;

import io.gangway.ArrayPinning;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.settings.Settings;
import java.lang.management.ManagementFactory;

/** Decides whether a blocking call gives MPI the array itself, instead of a copy. */
public final class Pinning {
  /** Below this size, copying costs less than pinning. */
  public static final long MIN_BYTES = 16 * 1024;

  private static final int FIRST_JDK_WITH_REGION_PINNING = 22;

  private static volatile ArrayPinning policy = ArrayPinning.AUTO;

  // Guarded by the gate.
  private static int javaReductions;

  private Pinning() {}

  /** Asking the JVM for its collector takes tens of milliseconds, so do it only on demand. */
  private static final class Collector {
    static final boolean PINS_SINGLE_OBJECTS =
        Runtime.version().feature() >= FIRST_JDK_WITH_REGION_PINNING
            && ManagementFactory.getGarbageCollectorMXBeans().stream()
                .anyMatch(collector -> collector.getName().startsWith("G1 "));
  }

  public static void configure() {
    policy = Settings.choice("pinning", ArrayPinning.AUTO);
  }

  /** Whether large arrays are pinned in this JVM, whatever threads it has. */
  public static boolean isEnabled() {
    return policy == ArrayPinning.ALWAYS || (mayChoose() && Collector.PINS_SINGLE_OBJECTS);
  }

  private static boolean mayChoose() {
    return policy == ArrayPinning.AUTO && !Quirk.REMAPPED_MEMORY_STAYS_REGISTERED.applies();
  }

  /**
   * Whether this thread, which holds the gate, may pin for its present call. Stopping the whole
   * collector is safe if the call's end cannot depend on a thread that needs a collection.
   */
  public static boolean allows(Caller caller) {
    return javaReductions == 0
        && !caller.isVirtual()
        && caller.holds() == 1
        && (isEnabled() || (mayChoose() && !OtherThreads.exist()));
  }

  /**
   * Whether other threads may take the gate while an array is pinned. Where pinning stops the whole
   * collector, a holder that allocates would wait for the pinned thread, and that thread for it.
   */
  public static boolean sharesGate() {
    return Collector.PINS_SINGLE_OBJECTS;
  }

  /** Counts Java reductions that MPI may call at any time, which pinning cannot allow. */
  public static void addJavaReductions(int change) {
    javaReductions += change;
  }
}
