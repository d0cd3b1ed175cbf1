package io.gangway.junit;

import io.gangway.junit.Message.Kind;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the host knows of one rank. Only the thread that is using the job touches it. */
final class Rank {
  private static final int CRASH_LOG_LINES = 60;

  private final Channel channel;
  private final Path folder;
  private String pid = "";
  private int number = -1;
  private @Nullable RankOutput output;
  private @Nullable Message answer;
  private @Nullable String stacks;
  private boolean gone;

  Rank(Channel channel, Path folder) {
    this.channel = channel;
    this.folder = folder;
  }

  /** Gives the rank something to do, and forgets its last answer. */
  void ask(Message command) {
    answer = null;
    channel.send(command);
  }

  void askForStacks() {
    channel.send(Message.of(Kind.DUMP));
  }

  void heard(Message message) {
    switch (message.kind()) {
      case HELLO -> {
        pid = message.text();
        output = new RankOutput(outputFile());
      }
      case STACKS -> stacks = message.text();
      case GONE -> gone = true;
      case READY -> {
        number = Integer.parseInt(message.text());
        answer = message;
      }
      default -> answer = message;
    }
  }

  /** Returns the rank in the world, or -1 while MPI is not initialised. */
  int number() {
    return number;
  }

  String name() {
    return number < 0 ? "process " + pid : "rank " + number;
  }

  @Nullable Message answer() {
    return answer;
  }

  boolean answered(Kind kind) {
    return answer != null && answer.kind() == kind;
  }

  boolean isGone() {
    return gone;
  }

  boolean isBusy() {
    return answer == null && !gone;
  }

  @Nullable String stacks() {
    return stacks;
  }

  Path outputFile() {
    return folder.resolve(pid + ".out");
  }

  /** Prints the rank's new lines as the test's own; an unfinished line only if it is done. */
  void showOutput(boolean done) {
    if (output != null) {
      output.news(done).lines().forEach(line -> System.out.println("[" + name() + "] " + line));
    }
  }

  /** Shows the rest of the rank's output, and returns all that it printed since the last call. */
  String takeOutput() {
    showOutput(true);
    return output == null ? "" : output.take();
  }

  /** Returns the part of the JVM's crash log that shows where it crashed, if there is one. */
  String crashLog() {
    return Folders.read(JavaCommand.crashLog(folder, pid))
        .lines()
        .dropWhile(line -> !line.startsWith("Current thread"))
        .takeWhile(line -> !line.startsWith("Registers:"))
        .limit(CRASH_LOG_LINES)
        .collect(Collectors.joining("\n"));
  }
}
