package io.gangway.bridge.load;

import java.util.Optional;

/**
 * The socket that Hydra and {@code srun --mpi=pmi2} give to each rank. Both let the other ranks
 * wait in MPI_Init for ever for a rank that ends without having spoken on it.
 */
public final class PmiSocket {
  private static final int REPLY_MILLIS = 2000;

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
    int descriptor = Integer.parseInt(number);
    return launch.isDaemon(Libc.get().peerOf(descriptor))
        ? Optional.of(new PmiSocket(descriptor))
        : Optional.empty();
  }

  /** Asks the launcher to end every rank, in the PMI-1 protocol. No MPI library is needed. */
  public void abortJob() {
    Libc libc = Libc.get();
    libc.write(descriptor, "cmd=init pmi_version=1 pmi_subversion=1\n");
    // Slurm takes the second line only after it has answered the first.
    libc.skipReply(descriptor, REPLY_MILLIS);
    libc.write(descriptor, "cmd=abort exitcode=1\n");
  }
}
