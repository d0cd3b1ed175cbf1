package io.gangway.internal.job;

import io.gangway.internal.core.Call;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.FailedStart;
import io.gangway.internal.settings.Settings;
import io.gangway.internal.tuning.TrialProtocol;
import io.gangway.tuning.AppliedSetting;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The points in MPI's life cycle at which tuning settings are applied and checked. A job with no
 * settings loads no other class of this package.
 */
public final class StartupSettings {
  private static volatile boolean read;

  /** Never null again once it is set. */
  private static volatile @Nullable Applier applier;

  private StartupSettings() {}

  /** Called before the library is loaded, unless something has loaded it already. */
  static void beforeLoad(Map<String, String> variables) {
    String profile = Settings.text("profile");
    String trial = System.getenv(TrialProtocol.VARIABLE);
    if (trial != null || profile != null || !variables.isEmpty()) {
      applier = Applier.of(trial, profile, variables);
    }
    read = true;
  }

  /** Called under the gate, before {@code MPI_Init_thread}. */
  static void beforeInit() {
    if (applier != null) {
      applier.beforeInit();
    }
  }

  /** Called before MPI_T starts, which may be long before init. It loads the library. */
  public static void beforeTools() {
    boolean first = !read;
    try {
      if (first) {
        beforeLoad(Map.of());
      }
      Vendor.load();
      if (first && applier != null) {
        try (Call unused = Call.openAnytime("Tuning.open")) {
          applier.apply();
        }
      }
    } catch (RuntimeException e) {
      read = !first;
      FailedStart.note();
      throw e;
    }
  }

  /** Called once MPI is running, outside the gate. */
  static void afterInit(int rank, int ranks) {
    if (applier != null) {
      applier.afterInit(rank, ranks);
    }
  }

  /** Called under the gate, before {@code MPI_Finalize}. */
  static void beforeFinalize() {
    if (applier != null) {
      applier.beforeFinalize();
    }
  }

  /** Returns what has come of each setting so far. */
  public static List<AppliedSetting> outcomes() {
    return applier == null ? List.of() : applier.outcomes;
  }

  /** Returns what rank 0 would print about them after init. */
  public static List<String> notices() {
    return applier == null ? List.of() : applier.notices();
  }
}
