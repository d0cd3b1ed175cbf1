package io.gangway.bridge.load;

import com.sun.jna.Memory;
import java.util.Optional;

/**
 * The socket that Hydra and {@code srun --mpi=pmi2} give to each rank. Both let the other ranks
 * wait in MPI_Init for ever for a rank that ends without having spoken on it.
 */
public final class PmiSocket {
  private static final int SOL_SOCKET = 1;
  private static final int SO_PEERCRED = System.getProperty("os.arch").startsWith("ppc") ? 21 : 17;
  private static final int CREDENTIALS_BYTES = 3 * Integer.BYTES;
  private static final short POLLIN = 1;
  private static final int REPLY_MILLIS = 2000;
  private static final int LINE_BYTES = 256;

  private final int descriptor;

  private PmiSocket(int descriptor) {
    this.descriptor = descriptor;
  }

  /**
   * Returns the socket, if this rank has one that is still open, and other ranks to wait for it.
   */
  public static Optional<PmiSocket> find() {
    Launch launch = Launch.current();
    String number = String.valueOf(launch.variable("PMI_FD"));
    if (!number.matches("\\d{1,9}") || "1".equals(launch.variable("PMI_SIZE"))) {
      return Optional.empty();
    }
    // A rank's child inherits the variable, while the number may be any file of its own.
    return Optional.of(new PmiSocket(Integer.parseInt(number)))
        .filter(socket -> launch.isDaemon(socket.peer()));
  }

  /** Returns the process at the other end, or 0 if this is no such socket. */
  private int peer() {
    try (Memory out = new Memory(Integer.BYTES + CREDENTIALS_BYTES)) {
      out.setInt(0, CREDENTIALS_BYTES);
      int result =
          call("getsockopt", descriptor, SOL_SOCKET, SO_PEERCRED, out.share(Integer.BYTES), out);
      return result == 0 ? out.getInt(Integer.BYTES) : 0;
    }
  }

  /** Asks the launcher to end every rank, in the PMI-1 protocol. No MPI library is needed. */
  public void abortJob() {
    send("cmd=init pmi_version=1 pmi_subversion=1\n");
    // Slurm takes the second line only after it has answered the first.
    try (Memory buffer = new Memory(LINE_BYTES)) {
      buffer.setInt(0, descriptor);
      buffer.setShort(Integer.BYTES, POLLIN);
      if (call("poll", buffer, 1L, REPLY_MILLIS) > 0) {
        call("read", descriptor, buffer, buffer.size());
      }
    }
    send("cmd=abort exitcode=1\n");
  }

  private void send(String line) {
    call("write", descriptor, line, (long) line.length());
  }

  private static int call(String function, Object... arguments) {
    return Libc.get().function(function).invokeInt(arguments);
  }
}
