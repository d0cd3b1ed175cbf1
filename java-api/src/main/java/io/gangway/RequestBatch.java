package io.gangway;

import io.gangway.internal.messages.BatchHandle;

/**
 * Persistent operations that start and finish as one, such as a halo exchange. Where there are many
 * short messages this is the fastest form, since it makes no request and no native call for each.
 *
 * <pre>{@code
 * try (RequestBatch halo =
 *     RequestBatch.of(world.receiveInit(ghost, left, TAG), world.sendInit(edge, right, TAG))) {
 *   for (int step = 0; step < steps; step++) {
 *     Request exchange = halo.start();
 *     computeInterior();
 *     exchange.await();
 *   }
 * }
 * }</pre>
 */
public final class RequestBatch implements AutoCloseable {
  private final BatchHandle batch;

  private RequestBatch(BatchHandle batch) {
    this.batch = batch;
  }

  /** Takes over these operations, which must be inactive. They count as closed from now on. */
  public static RequestBatch of(PersistentRequest... operations) {
    return new RequestBatch(BatchHandle.of(PersistentRequest.handles(operations)));
  }

  /**
   * Starts every operation ({@code MPI_Startall}). The request finishes when all have, and fails if
   * one does. It must finish before the next start. It cannot be cancelled, but leaving its {@link
   * RequestScope} cancels its open receives.
   */
  public Request start() {
    return new Request(batch.start());
  }

  /**
   * The status of the operation at this index, from the latest start, which must have succeeded.
   */
  public Status status(int index) {
    return batch.status(index);
  }

  /** Frees the operations ({@code MPI_Request_free}), once the present start has finished. */
  @Override
  public void close() {
    batch.close();
  }

  @Override
  public String toString() {
    return batch.toString();
  }
}
