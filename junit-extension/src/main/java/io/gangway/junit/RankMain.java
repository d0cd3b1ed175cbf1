package io.gangway.junit;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.Request;
import io.gangway.junit.Message.Kind;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.opentest4j.TestAbortedException;

/** The program of a test job's ranks: runs the tests that the host names, one after another. */
final class RankMain {
  /** The property which says that MPI finishes after the first test. */
  static final String ONE_TEST = "gangway.test.one";

  private static final long POLL_NANOS = 1_000_000;

  private static final boolean VERIFIED =
      System.getProperty("gangway.verify", System.getenv("GANGWAY_VERIFY")) != null;
  private static final boolean WATCHED =
      System.getProperty("gangway.watchdog", System.getenv("GANGWAY_WATCHDOG")) != null;

  private final Queue<Message> commands = new ConcurrentLinkedQueue<>();
  private final Thread mainThread = Thread.currentThread();
  private final Channel host;
  private final MpiLauncher launcher;

  private RankMain(Channel host, MpiLauncher launcher) {
    this.host = host;
    this.launcher = launcher;
  }

  /** Takes the host's socket, followed by the description of the launcher. */
  public static void main(String[] args) throws IOException {
    Channel host = new Channel(SocketChannel.open(UnixDomainSocketAddress.of(args[0])));
    new RankMain(host, MpiLauncher.fromArguments(List.of(args).subList(1, args.length))).serve();
    // A thread that a test has left running must not keep the job alive.
    System.exit(0);
  }

  private void serve() {
    host.send(Message.of(Kind.HELLO, String.valueOf(ProcessHandle.current().pid())));
    Thread listener = new Thread(this::listen, "gangway-test-control");
    listener.setDaemon(true);
    listener.start();

    Mpi mpi = Mpi.init();
    Communicator own = mpi.world().duplicate();
    report(Message.of(Kind.READY, String.valueOf(own.rank()), String.valueOf(own.size())));
    for (Message next = nextCommand(mpi); next.kind() == Kind.RUN; next = nextCommand(mpi)) {
      Message outcome = runTest(mpi, next.words());
      if (outcome.kind() == Kind.FAILED) {
        report(outcome);
      } else if (Boolean.getBoolean(ONE_TEST)) {
        report(outcome);
        if (outcome.kind() == Kind.PASSED) {
          // A rank that still waits for this one thus learns that it does so in vain.
          mpi.finish();
        }
      } else {
        // Begun before the report, so that a test that has left MPI unusable gets the blame.
        Request barrier = own.barrierAsync();
        report(outcome);
        awaitOtherRanks(barrier);
      }
    }
    mpi.finish();
    report(Message.of(Kind.PASSED));
  }

  /**
   * Waits with the progress engine shut out, since the heartbeats of dozens of idle ranks add up to
   * much of a core. A watchdog would report that wait as a blocked call, and verifying would take
   * it for native code.
   */
  private Message nextCommand(Mpi mpi) {
    if (!WATCHED && !VERIFIED) {
      mpi.callNative(this::awaitCommand);
    }
    awaitCommand();
    return commands.remove();
  }

  private void awaitCommand() {
    while (commands.isEmpty()) {
      Thread.interrupted();
      LockSupport.park();
    }
  }

  private Message runTest(Mpi mpi, List<String> words) {
    try {
      TestMethod.fromWords(words.subList(1, words.size()))
          .run(mpi, Path.of(words.get(0)), launcher);
      return Message.of(Kind.PASSED);
    } catch (TestAbortedException e) {
      return Message.of(Kind.SKIPPED, String.valueOf(e.getMessage()));
    } catch (Throwable e) {
      return Message.of(Kind.FAILED, Stacks.of(e));
    } finally {
      // An interrupt that the test has left pending would close the socket.
      Thread.interrupted();
    }
  }

  private void report(Message message) {
    System.out.flush();
    System.err.flush();
    host.send(message);
  }

  /**
   * Keeps the library moving, since it may hold data that a slower rank needs from this one. A
   * blocking barrier would spin, and take a core from that rank.
   */
  private static void awaitOtherRanks(Request barrier) {
    if (VERIFIED) {
      // A loop of tests can be no part of a deadlock's proof.
      barrier.await();
    }
    while (barrier.test().isEmpty()) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private void listen() {
    for (Message next = host.receive(); next.kind() != Kind.GONE; next = host.receive()) {
      if (next.kind() == Kind.DUMP) {
        host.send(Message.of(Kind.STACKS, Stacks.ofThreads(mainThread)));
      } else {
        commands.add(next);
        LockSupport.unpark(mainThread);
      }
    }
    Runtime.getRuntime().halt(1);
  }
}
