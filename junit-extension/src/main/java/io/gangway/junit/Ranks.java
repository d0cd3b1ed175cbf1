package io.gangway.junit;

import io.gangway.junit.Message.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The host's connections to a job's ranks. Background threads only queue what they hear; it takes
 * effect on the thread that calls {@link #await}.
 */
final class Ranks {
  private static final long LOOK_NANOS = 100_000_000;

  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final List<Rank> connected = new ArrayList<>();
  private final Path folder;
  private final ServerSocketChannel server;
  private @Nullable Rank firstGone;

  /** Listens in the job's folder, which no other user can enter. */
  Ranks(Path folder) throws IOException {
    this.folder = folder;
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(socket()));
    inBackground(this::accept);
  }

  Path socket() {
    return folder.resolve("socket");
  }

  /** Returns the ranks that have connected, in order. */
  List<Rank> all() {
    return connected.stream().sorted(Comparator.comparingInt(Rank::number)).toList();
  }

  boolean any(Predicate<Rank> condition) {
    return connected.stream().anyMatch(condition);
  }

  /** Returns the rank that ended first. The launcher then ends the others. */
  @Nullable Rank firstGone() {
    return firstGone;
  }

  /** Returns what was printed by processes that never introduced themselves, by their names. */
  Map<String, String> outputOfUnconnected() {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".out"))
          .filter(file -> !any(rank -> rank.outputFile().equals(file)))
          .collect(
              Collectors.toMap(
                  file -> "process " + folder.relativize(file).toString().replace(".out", ""),
                  Folders::read));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Takes in what the ranks say and shows what they print until the condition holds, and tells
   * whether that was in time.
   */
  boolean await(Duration limit, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      long left = deadline - System.nanoTime();
      Runnable event = events.poll(Math.min(left, LOOK_NANOS), TimeUnit.NANOSECONDS);
      if (event != null) {
        event.run();
      } else if (left <= LOOK_NANOS) {
        return false;
      } else {
        // A process has no number to mark its lines with until MPI has started.
        all().stream().filter(rank -> rank.number() >= 0).forEach(rank -> rank.showOutput(false));
      }
    }
    return true;
  }

  /** Has {@link #await} check its condition again. Any thread may call this. */
  void wake() {
    events.add(() -> {});
  }

  void stopListening() {
    Folders.unchecked(
        () -> {
          server.close();
          return server;
        });
  }

  private void accept() {
    try {
      while (true) {
        Channel channel = new Channel(server.accept());
        Rank rank = new Rank(channel, folder);
        events.add(() -> connected.add(rank));
        inBackground(() -> listen(rank, channel));
      }
    } catch (IOException closed) {
      wake();
    }
  }

  private void listen(Rank rank, Channel channel) {
    while (true) {
      Message message = channel.receive();
      events.add(() -> heard(rank, message));
      if (message.kind() == Kind.GONE) {
        return;
      }
    }
  }

  private void heard(Rank rank, Message message) {
    rank.heard(message);
    if (rank.isGone() && firstGone == null) {
      firstGone = rank;
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "gangway-test-host");
    thread.setDaemon(true);
    thread.start();
  }
}
