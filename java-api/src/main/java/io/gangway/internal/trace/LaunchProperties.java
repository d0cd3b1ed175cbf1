package io.gangway.internal.trace;

import io.gangway.internal.report.Host;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What tells one launch's files from another's, without a message between the ranks. */
final class LaunchProperties {
  /** The programs that start ranks. A rank's parent may be a wrapper script of its own. */
  private static final String DAEMONS =
      ".*/(hydra_pmi_proxy|mpispawn|orted|orterun|prted?|prterun)";

  private LaunchProperties() {}

  static Map<String, String> read() {
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put("host", Host.name());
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
