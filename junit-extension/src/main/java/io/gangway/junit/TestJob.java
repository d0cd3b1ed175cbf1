package io.gangway.junit;

import io.gangway.junit.Message.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/** A job whose ranks run {@link RankMain}, and the verdict on each thing that they are asked. */
final class TestJob {
  private static final Duration START_OR_FINISH = Duration.ofMinutes(2);

  /** Every step has a limit of its own, so the job as a whole may live as long as the run. */
  private static final Duration LIFETIME = Duration.ofDays(365);

  /** How long the other ranks get once one has failed. They may be waiting for it for ever. */
  private static final Duration AFTER_FAILURE = Duration.ofMillis(500);

  private static final Duration AFTER_SKIP = Duration.ofSeconds(3);
  private static final Duration LAST_WORDS = Duration.ofSeconds(5);

  /** Each test keeps a communicator, and MPICH has about two thousand. */
  static final int MOST_TESTS = 500;

  /**
   * Gives each rank a file for its output. Through the launcher, output would arrive late and
   * mixed, and could not be tied to a rank and a test.
   */
  private static final String REDIRECT = "exec \"$@\" >\"$0/$$.out\" 2>&1";

  private final JobSpec spec;
  private final Path folder = Folders.create();
  private final Ranks ranks = Folders.unchecked(() -> new Ranks(folder));
  private final RunningJob job;

  /** The rank that waits for a debugger, and where. Such a job has no time limits. */
  private final int debugged = Settings.debuggedRank().orElse(Integer.MAX_VALUE);

  private final @Nullable DebugPort port;
  private int testsRun;
  private boolean healthy;

  private TestJob(JobSpec spec) {
    this.spec = spec;
    port = debugged < spec.ranks() ? Folders.unchecked(DebugPort::next) : null;
    JobBuilder builder = spec.launcher().job().timeLimit(LIFETIME);
    VendorSettings.quickEnd().forEach(builder::environment);
    spec.environment().forEach(builder::environment);
    if (port == null) {
      addRanks(builder, spec.ranks());
    } else {
      builder.environment("GANGWAY_DEBUG", "on");
      addRanks(builder, debugged);
      addRanks(builder, 1, port.jvmArgument());
      addRanks(builder, spec.ranks() - debugged - 1);
    }
    job = builder.startIn(folder);
    job.whenEnded(ranks::wake);
  }

  private void addRanks(JobBuilder builder, int count, String... moreJvmArgs) {
    if (count == 0) {
      return;
    }
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", REDIRECT, folder.toString()));
    command.addAll(JavaCommand.of(spec.jvmArgs(), JavaCommand.ownClassPath(), folder));
    command.addAll(List.of(moreJvmArgs));
    command.add(RankMain.class.getName());
    command.add(ranks.socket().toString());
    command.addAll(spec.launcher().toArguments());
    builder.command(count, command.toArray(String[]::new));
  }

  /** Launches a job and waits until all its ranks have initialised MPI. */
  static TestJob start(JobSpec spec) throws InterruptedException {
    if (spec.ranks() > 1 && !spec.launcher().canLaunch()) {
      throw Discovery.noLauncher();
    }
    TestJob job = new TestJob(spec);
    try {
      job.awaitStart();
      return job;
    } finally {
      job.ranks.stopListening();
      if (!job.healthy) {
        job.kill();
      }
    }
  }

  JobSpec spec() {
    return spec;
  }

  /** Tells whether the ranks are in step. After a failure, anything may be pending. */
  boolean isHealthy() {
    return healthy;
  }

  boolean isWornOut() {
    return testsRun >= MOST_TESTS;
  }

  /** Runs a test on all ranks, and throws what JUnit needs to fail or skip it. */
  void run(TestMethod test, Duration timeout) throws InterruptedException {
    healthy = false;
    Path shared = Folders.unchecked(() -> Files.createDirectory(folder.resolve("test" + testsRun)));
    testsRun++;
    List<String> words = new ArrayList<>(List.of(shared.toString()));
    words.addAll(test.toWords());
    ranks.all().forEach(rank -> rank.ask(new Message(Kind.RUN, words)));

    Predicate<Rank> skipped = rank -> rank.answered(Kind.SKIPPED);
    Predicate<Rank> failed = rank -> rank.answered(Kind.FAILED);
    boolean inTime =
        ranks.await(limit(timeout), () -> isQuiet() || hasDied() || ranks.any(failed.or(skipped)));
    if (!inTime) {
      throw failure("timed out after " + timeout.toSeconds() + " s");
    }
    ranks.await(AFTER_SKIP, () -> isQuiet() || hasDied() || ranks.any(failed));
    awaitDebugger(first(failed).map(TestJob::summary).orElse("a rank has skipped the test"));
    if (ranks.any(failed)) {
      ranks.await(AFTER_FAILURE, this::isQuiet);
      throw failure(first(failed).map(TestJob::summary).orElseThrow());
    }
    if (hasDied()) {
      throw death("during the test");
    }
    passOnOutput();
    // Where only some ranks skipped, the others' messages to them may still be under way.
    healthy = !ranks.any(skipped) || !ranks.any(skipped.negate());
    Folders.delete(shared);
    Optional<Message> reason = first(skipped).map(Rank::answer);
    if (reason.isPresent()) {
      throw new TestAbortedException(reason.get().text());
    }
  }

  void beginFinish() {
    ranks.all().forEach(rank -> rank.ask(Message.of(Kind.FINISH)));
  }

  void awaitFinish() throws InterruptedException {
    if (!ranks.await(limit(START_OR_FINISH), () -> !job.isAlive() && isQuiet())) {
      throw failure("the job did not finish within " + START_OR_FINISH.toSeconds() + " s");
    }
    int exitCode = job.await().exitCode();
    if (exitCode != 0 || ranks.any(rank -> !rank.answered(Kind.PASSED))) {
      throw failure("the job failed while it was finishing (exit code " + exitCode + ")");
    }
    passOnOutput();
  }

  void kill() {
    job.close();
  }

  private void awaitStart() throws InterruptedException {
    if (port != null) {
      invite(port);
    }
    if (!ranks.await(
        limit(START_OR_FINISH),
        () -> hasDied() || (ranks.all().size() == spec.ranks() && isQuiet()))) {
      throw failure("the job did not start within " + START_OR_FINISH.toSeconds() + " s");
    }
    if (hasDied()) {
      throw death("while the job was starting");
    }
    if (ranks.all().get(spec.ranks() - 1).number() != spec.ranks() - 1) {
      throw failure("the ranks did not form one job: the launcher and the library do not match");
    }
    job.noteSharedMemory();
    healthy = true;
  }

  private Duration limit(Duration usual) {
    return port == null ? usual : LIFETIME;
  }

  /** Says how to attach, once that will work. */
  private void invite(DebugPort at) throws InterruptedException {
    BooleanSupplier listens =
        () ->
            ranks.outputOfUnconnected().values().stream()
                .anyMatch(text -> at.announcementsIn(text) > 0);
    // A debugger that was waiting for the port may have let the rank go on already.
    ranks.await(
        START_OR_FINISH,
        () -> hasDied() || listens.getAsBoolean() || ranks.all().size() == spec.ranks());
    if (!hasDied()) {
      System.out.println("gangway: " + spec.name() + ": rank " + debugged + " " + at.invitation());
    }
  }

  /** Keeps another rank's outcome from ending the job while somebody steps through the test. */
  private void awaitDebugger(String outcome) throws InterruptedException {
    DebugPort at = port;
    if (at == null) {
      return;
    }
    Rank rank = ranks.all().get(debugged);
    BooleanSupplier over =
        () ->
            !rank.isBusy() || hasDied() || at.announcementsIn(Folders.read(rank.outputFile())) > 1;
    if (!ranks.await(AFTER_FAILURE, over)) {
      System.out.printf(
          "gangway: %s: %s. The test ends when %s has finished it, or its debugger detaches.%n",
          spec.name(), outcome, rank.name());
      ranks.await(LIFETIME, over);
    }
  }

  private boolean isQuiet() {
    return !ranks.any(Rank::isBusy);
  }

  private boolean hasDied() {
    return ranks.any(Rank::isGone) || !job.isAlive();
  }

  private Optional<Rank> first(Predicate<Rank> condition) {
    return ranks.all().stream().filter(condition).findFirst();
  }

  /** Shows the rest of the ranks' output, which may hold a reason to fail the test. */
  private void passOnOutput() {
    Map<String, String> outputs = takeOutputs();
    if (spec.checksJni() && outputs.values().stream().anyMatch(JniWarnings::areIn)) {
      Report report = new Report();
      outputs.forEach(report::output);
      throw report.failure(spec.name() + ": -Xcheck:jni printed a warning");
    }
  }

  private Map<String, String> takeOutputs() {
    Map<String, String> outputs = new LinkedHashMap<>();
    for (Rank rank : ranks.all()) {
      outputs.put(rank.name(), rank.takeOutput());
    }
    return outputs;
  }

  private AssertionError death(String when) throws InterruptedException {
    ranks.await(LAST_WORDS, () -> !job.isAlive() && isQuiet());
    Rank first = ranks.firstGone();
    String who = first == null ? "the launcher" : first.name();
    String code = job.isAlive() ? "" : " (exit code " + job.await().exitCode() + ")";
    return failure(who + " ended " + when + code);
  }

  private AssertionError failure(String headline) throws InterruptedException {
    ranks.all().stream().filter(Rank::isBusy).forEach(Rank::askForStacks);
    ranks.await(LAST_WORDS, () -> !ranks.any(rank -> rank.isBusy() && rank.stacks() == null));
    Report report = new Report().states(ranks.all());
    Map<String, String> outputs = takeOutputs();
    outputs.forEach(report::output);
    // A JVM that refuses its arguments never gets as far as to connect.
    ranks.outputOfUnconnected().forEach(report::output);
    report.output("the launcher", job.output());
    return report.failure(spec.name() + ": " + mistakeIn(outputs.values()).orElse(headline));
  }

  /** The report of {@code GANGWAY_VERIFY}, which is the cause of whatever else has happened. */
  private static Optional<String> mistakeIn(Collection<String> outputs) {
    Pattern report = Pattern.compile("(?s)gangway: verify: .*?\n  Cure: [^\n]*");
    return outputs.stream()
        .flatMap(output -> report.matcher(output).results())
        .map(MatchResult::group)
        .findFirst();
  }

  private static String summary(Rank failed) {
    String trace = Objects.requireNonNull(failed.answer()).text();
    return failed.name() + " threw " + trace.lines().findFirst().orElse("").strip();
  }
}
