package mpi;

import io.gangway.Communicator;
import io.gangway.Data;
import org.jspecify.annotations.Nullable;

/** The room for buffered sends. */
final class SendBuffer {

  /** Open MPI's default eager limit over TCP, the largest among its usual transports. */
  private static final int SMALL_BYTES = 64 << 10;

  private static volatile byte @Nullable [] attached;

  private SendBuffer() {}

  /** The array only sets the size: it could move, so MPI gets native memory instead. */
  static synchronized void attach(byte[] buffer) {
    Job.get().attachSendBuffer(buffer.length);
    attached = buffer;
  }

  static synchronized byte @Nullable [] detach() {
    Job.get().detachSendBuffer();
    byte[] detached = attached;
    attached = null;
    return detached;
  }

  /**
   * Sends a copy of a small message if no buffer is attached, and tells whether it did. Open MPI
   * needs no buffer for those, so some programs attach none.
   */
  static boolean sendWithout(Communicator comm, Data data, int destination, int tag) {
    if (attached != null || data.byteSize() > SMALL_BYTES) {
      return false;
    }
    Data copy = Data.allocate(data.type(), data.count());
    data.copyTo(copy);
    comm.sendAsync(copy, destination, tag);
    return true;
  }
}
