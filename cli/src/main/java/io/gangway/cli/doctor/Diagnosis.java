package io.gangway.cli.doctor;

import io.gangway.bridge.load.Abi;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the doctor found. The component names are the keys of its JSON, which scripts rely on. */
record Diagnosis(
    String gangway,
    String java,
    String platform,
    String host,
    List<Abi> shims,
    List<Launcher> launchers,
    @Nullable Chosen chosen,
    @Nullable NetworkPlan network,
    Arrays arrays,
    List<String> warnings,
    @Nullable String error) {

  /** A launcher, and the libraries that were installed with it. */
  record Launcher(
      String path, Abi family, @Nullable String library, @Nullable String standardAbiLibrary) {}

  /** The library that this process loaded, and the launcher that goes with it. */
  record Chosen(
      String library,
      @Nullable String launcher,
      Abi abi,
      String reason,
      String name,
      String version,
      String standardVersion,
      Map<String, Boolean> features,
      List<Workaround> quirks) {}

  /**
   * A fault of the library's, Gangway's cure for it, and the address of its report if it has one.
   */
  record Workaround(String name, String fault, String cure, @Nullable String report) {}

  /** Whether MPI uses arrays in place, in this JVM and in one that is bound to one core. */
  record Arrays(boolean pinned, boolean pinnedOnOneCore) {}
}
