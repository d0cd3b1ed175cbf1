package io.gangway.internal.trace;

import io.gangway.ProgressMode;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Host;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** What describes a launch, and tells its files from another's without a message between ranks. */
final class LaunchProperties {
  /** The programs that start ranks. A rank's parent may be a wrapper script of its own. */
  private static final String DAEMONS =
      ".*/(hydra_pmi_proxy|mpispawn|orted|orterun|prted?|prterun)";

  private LaunchProperties() {}

  static void write(Definitions file, ProgressMode progress) {
    file.property("progress", progress.name().toLowerCase(Locale.ROOT));
    file.property("library", Vendor.load().toString());
    file.property("java", Runtime.version().toString());
    file.property("host", Host.name());
    String namespace = System.getenv("PMIX_NAMESPACE");
    String slurmJob = System.getenv("SLURM_JOB_ID");
    if (namespace != null) {
      file.property("job", namespace);
    } else if (slurmJob != null) {
      file.property("job", slurmJob + "." + System.getenv().getOrDefault("SLURM_STEP_ID", ""));
    }
    Optional<ProcessHandle> process = ProcessHandle.current().parent();
    while (process.isPresent()) {
      ProcessHandle.Info info = process.get().info();
      if (info.command().orElse("").matches(DAEMONS)) {
        file.property(
            "launcher", process.get().pid() + " " + info.startInstant().orElse(Instant.EPOCH));
        break;
      }
      process = process.get().parent();
    }
  }
}
