package io.gangway.junit;

import io.gangway.Mpi;
import io.gangway.MpiBuilder;
import io.gangway.ThreadLevel;
import io.gangway.bridge.load.LoadedLibrary;
import io.gangway.bridge.load.Loader;
import io.gangway.bridge.load.NativeEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * JUnit's own JVM as a job of one rank, where the debugger of an IDE sees the test. MPI starts only
 * once in a process, so this job keeps its first library, outlives failures, and ends with the JVM.
 */
final class LocalRank {
  private static final long FINISH_SECONDS = 10;

  /** Tests run on the thread that initialised MPI, whichever threads JUnit uses. */
  private static final ExecutorService THREAD =
      Executors.newSingleThreadExecutor(LocalRank::daemon);

  private static volatile @Nullable Mpi mpi;
  private static volatile boolean busy;
  private static int testsRun;

  private LocalRank() {}

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "gangway-test-rank");
    thread.setDaemon(true);
    return thread;
  }

  /** Runs the test and returns null, or else returns why it needs a process of its own. */
  static synchronized @Nullable String tryToRun(JobSpec spec, TestMethod test) throws Throwable {
    String obstacle = obstacle(spec);
    if (obstacle != null) {
      return obstacle;
    }
    testsRun++;
    Path shared = Folders.create();
    Future<Optional<Throwable>> outcome =
        THREAD.submit(() -> thrownBy(test, spec.launcher(), shared));
    try {
      Throwable thrown = outcome.get().orElse(null);
      if (thrown != null) {
        throw thrown;
      }
      return null;
    } finally {
      outcome.cancel(true);
      Folders.delete(shared);
    }
  }

  private static @Nullable String obstacle(JobSpec spec) throws IOException {
    if (spec.ranks() > 1) {
      return "it has several ranks";
    }
    if (!spec.jvmArgs().isEmpty() || !spec.environment().isEmpty()) {
      return "it has its own JVM arguments, variables or transport";
    }
    Path library = spec.launcher().library().orElse(null);
    if (library == null) {
      return "only its launcher can find its library";
    }
    Path loaded = Loader.loaded().map(LoadedLibrary::path).orElse(library);
    if (!Files.isSameFile(loaded, library)) {
      return "this JVM has loaded another library, which gangway.test.only can change";
    }
    Mpi job = mpi;
    boolean usable =
        job == null
            ? testsRun == 0 && Mpi.current().isEmpty()
            : !job.isFinished() && !busy && testsRun < TestJob.MOST_TESTS;
    return usable ? null : "MPI has been used up in this JVM, and can start only once";
  }

  private static Optional<Throwable> thrownBy(TestMethod test, MpiLauncher launcher, Path shared) {
    busy = true;
    try {
      Mpi job = mpi;
      test.run(job != null ? job : start(launcher), shared, launcher);
      return Optional.empty();
    } catch (Throwable e) {
      return Optional.of(e);
    } finally {
      busy = false;
    }
  }

  private static Mpi start(MpiLauncher launcher) {
    VendorSettings.forThisProcess(launcher).forEach(NativeEnvironment::set);
    MpiBuilder builder = Mpi.builder();
    launcher.library().ifPresent(builder::library);
    Mpi job = builder.init();
    mpi = job;
    Runtime.getRuntime().addShutdownHook(new Thread(() -> finish(job), "gangway-test-finish"));
    return job;
  }

  /** Under a debugger, finishing would wait for ever for a send that a test has left open. */
  private static void finish(Mpi job) {
    if (!busy) {
      // At an exit, Gangway takes a blocked initialising thread for a job that hangs.
      boolean anyThread = job.threadLevel().compareTo(ThreadLevel.SERIALIZED) >= 0;
      CompletableFuture.runAsync(job::finish, anyThread ? work -> daemon(work).start() : THREAD)
          .completeOnTimeout(null, FINISH_SECONDS, TimeUnit.SECONDS)
          .join();
    }
  }
}
