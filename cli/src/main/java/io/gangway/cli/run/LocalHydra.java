package io.gangway.cli.run;

import io.gangway.cli.launch.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes up for three faults of Hydra, where it forks the ranks on this host. It ends a job whose
 * rank 0 falls 64 KiB behind its input. It lets other ranks that read wait for ever. And it lets
 * ranks wait in MPI_Init for ever for one that has failed before it.
 */
final class LocalHydra {
  /** Goes before the launcher. Its ranks inherit open files, so the input can go round it. */
  static final List<String> DETOUR = List.of("/bin/sh", "-c", "exec \"$@\" 9<&0 </dev/null", "sh");

  /** Hydra gets so long to end the job itself, as it does for a rank that has started MPI. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** The first rank that failed. */
  record Failure(int rank, int status) {}

  /** The first rank that fails makes this link, whose target is its number and its status. */
  private final Path link =
      Path.of(System.getProperty("java.io.tmpdir"), "gangway-failed-" + System.nanoTime())
          .toAbsolutePath();

  private @Nullable Failure failure;
  private long noticed;

  static boolean starts(Job job) {
    Pattern agent = Pattern.compile("SLURM_JOB_ID|(I_MPI_)?HYDRA_(LAUNCHER|BOOTSTRAP).*");
    return job.launcher() instanceof Launcher.Hydra
        && job.layout().isLocal()
        && !job.request().tellsLauncher("s|(launcher|bootstrap)(-exec)?|disable-auto-cleanup")
        && job.environment().keySet().stream().noneMatch(agent.asMatchPredicate());
  }

  /** Returns the shell commands with which a rank runs its java command. */
  String around(String java) {
    link.toFile().deleteOnExit();
    return """
        if [ "$PMI_RANK" != 0 ]; then exec </dev/null; elif [ -e /dev/fd/9 ]; then exec <&9; fi; \
        %s 9<&- && exit; status=$?; ln -sn "$PMI_RANK $status" %s 2>/dev/null; exit $status"""
        .formatted(java, Shell.quote(link.toString()));
  }

  /** Returns a rank's failure, once Hydra has had its time to act on it. */
  @Nullable Failure overlooked() {
    if (failure == null && Files.isSymbolicLink(link)) {
      try {
        String[] fields = Files.readSymbolicLink(link).toString().split(" ", -1);
        failure = new Failure(Integer.parseInt(fields[0]), Integer.parseInt(fields[1]));
        noticed = System.nanoTime();
      } catch (IOException removed) {
        return null;
      }
    }
    return System.nanoTime() - noticed > PATIENCE_NANOS ? failure : null;
  }
}
