package io.gangway.cli.run;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * Makes one rank wait for a debugger. Whoever reaches the port can run code, so it is on loopback.
 */
final class Debugging {
  private static final String LOOPBACK = "127.0.0.1";

  /** What IDEs propose. */
  private static final int USUAL_PORT = 5005;

  private Debugging() {}

  /**
   * Returns shell commands that, on one rank, tell how to attach and put the agent into "$@". The
   * rank itself has to speak, since nobody else knows its host.
   */
  static String script(String rankVariable, int rank, boolean isLocal) throws IOException {
    int port = freePort();
    String address = LOOPBACK + ":" + port;
    String tunnel =
        isLocal
            ? ""
            : " From another host, first run: ssh -N -L " + port + ":" + address + " $(uname -n)";
    return ("if [ \"$%s\" = %s ]; then echo \"gangway: rank %s waits for a debugger on $(uname -n)."
            + " Attach your IDE to %s, or run: jdb -attach %s%s\" >&2;"
            + " set -- -agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=%s; fi; ")
        .formatted(
            rankVariable,
            rank,
            rank,
            address,
            address,
            tunnel.isEmpty() ? "" : " ." + tunnel,
            address);
  }

  private static int freePort() throws IOException {
    try {
      return bind(USUAL_PORT);
    } catch (BindException taken) {
      return bind(0);
    }
  }

  private static int bind(int port) throws IOException {
    try (ServerSocket socket =
        new ServerSocket(port, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      return socket.getLocalPort();
    }
  }
}
