package io.gangway;

import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.messages.Partitions;

/**
 * A {@link Communicator}'s messages that are filled and sent part by part, as by several threads.
 * They need {@link Feature#PARTITIONED_COMMUNICATION}, and match only each other. Both sides have
 * data of the same size, which each may divide differently.
 */
public sealed interface PartitionedMessages permits Communicator {
  /** Prepares to send data in equal partitions ({@code MPI_Psend_init}). */
  default PartitionedSend partitionedSendInit(Data data, int partitions, int destination, int tag) {
    CommHandle comm = ((Communicator) this).comm;
    return new PartitionedSend(
        Partitions.prepare(true, comm, data.span, partitions, destination, tag));
  }

  /**
   * Prepares to receive from one rank, with one tag, in equal partitions ({@code MPI_Precv_init}).
   */
  default PartitionedReceive partitionedReceiveInit(
      Data data, int partitions, int source, int tag) {
    CommHandle comm = ((Communicator) this).comm;
    return new PartitionedReceive(
        Partitions.prepare(false, comm, data.span, partitions, source, tag));
  }
}
