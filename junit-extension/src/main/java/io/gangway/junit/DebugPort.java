package io.gangway.junit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicInteger;

/** Where one rank's JVM waits for a debugger. Only this host can reach it. */
record DebugPort(int number) {
  private static final String HOST = "127.0.0.1";
  private static final int MOST_TRIES = 100;

  /** Begins with the port that IDEs suggest. An agent listens again when its debugger has left. */
  private static final AtomicInteger NEXT = new AtomicInteger(5005);

  /** Returns a port that is free, and that no earlier job has had. */
  static DebugPort next() throws IOException {
    for (int tries = 1; ; tries++) {
      try (ServerSocket free =
          new ServerSocket(NEXT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
        return new DebugPort(free.getLocalPort());
      } catch (IOException e) {
        if (tries == MOST_TRIES) {
          throw new IOException("Found no free port on " + HOST + " for the debugger", e);
        }
      }
    }
  }

  String jvmArgument() {
    return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=" + HOST + ":" + number;
  }

  /** How often the agent has said that it listens: at first, and when each debugger has left. */
  long announcementsIn(String output) {
    String line = "Listening for transport dt_socket at address: " + number;
    return output.lines().filter(one -> one.endsWith(line)).count();
  }

  String invitation() {
    return ("waits for a debugger at %1$s:%2$s. Attach your IDE's remote JVM debugger there, or"
            + " run: jdb -attach %1$s:%2$s")
        .formatted(HOST, number);
  }
}
