package io.gangway.internal.trace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What tells one launch's files from another's, without a message between the ranks. */
final class LaunchProperties {
  /** The programs that start ranks. A rank's parent may be a wrapper script of its own. */
  private static final String DAEMONS = ".*/(hydra_pmi_proxy|orted|orterun|prted?|prterun)";

  private LaunchProperties() {}

  static Map<String, String> read() {
    Map<String, String> properties = new LinkedHashMap<>();
    try {
      properties.put("host", Files.readString(Path.of("/proc/sys/kernel/hostname")).strip());
    } catch (IOException expected) {
      // Readers then align this rank's clock by its messages.
    }
    String namespace = System.getenv("PMIX_NAMESPACE");
    String slurmJob = System.getenv("SLURM_JOB_ID");
    if (namespace != null) {
      properties.put("job", namespace);
    } else if (slurmJob != null) {
      properties.put("job", slurmJob + "." + System.getenv().getOrDefault("SLURM_STEP_ID", ""));
    }
    Optional<ProcessHandle> process = ProcessHandle.current().parent();
    while (process.isPresent()) {
      ProcessHandle.Info info = process.get().info();
      if (info.command().orElse("").matches(DAEMONS)) {
        properties.put(
            "launcher", process.get().pid() + " " + info.startInstant().orElse(Instant.EPOCH));
        break;
      }
      process = process.get().parent();
    }
    return properties;
  }
}
