package io.gangway.internal.tuning;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The points in MPI's life cycle at which tuning settings are applied and checked. */
public final class StartupSettings {
  private StartupSettings() {}

  /** Called before the library is loaded, unless something has loaded it already. */
  public static void beforeLoad(@Nullable String profile, Map<String, String> variables) {}

  /** Called under the gate, before {@code MPI_Init_thread}. */
  public static void beforeInit() {}

  /** Called once MPI is running, outside the gate. */
  public static void afterInit(int rank) {}

  /** Called under the gate, before {@code MPI_Finalize}. */
  public static void beforeFinalize() {}
}
