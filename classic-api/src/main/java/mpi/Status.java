package mpi;

import io.gangway.MpiException;
import org.jspecify.annotations.Nullable;

/** What is known of a message, or of a read or write: {@code MPI_Status}. */
public final class Status {
  private final int source;
  private final int tag;
  private final int index;
  private long bytes;
  private boolean cancelled;

  /** Null makes MPI's empty status. */
  Status(io.gangway.@Nullable Status status, int index) {
    this.index = index;
    source = status == null ? MPI.ANY_SOURCE : Codes.classicRank(status.source());
    tag = status == null ? MPI.ANY_TAG : Codes.classicTag(status.tag());
    bytes = status == null ? 0 : status.byteSize();
    cancelled = status != null && status.isCancelled();
  }

  Status(io.gangway.Status status) {
    this(status, 0);
  }

  /**
   * Returns the number of items, or {@link MPI#UNDEFINED} if the last is incomplete: {@code
   * MPI_Get_count}.
   */
  public int getCount(Datatype datatype) throws MPIException {
    long size = Guard.WORLD.get(datatype::live).size();
    if (size == 0) {
      return 0;
    }
    return bytes % size == 0 ? Codes.narrow(bytes / size) : MPI.UNDEFINED;
  }

  /** Tells whether the operation was withdrawn: {@code MPI_Test_cancelled}. */
  public boolean isCancelled() throws MPIException {
    Job.requireRunning();
    return cancelled;
  }

  /** Returns the number of basic elements: {@code MPI_Get_elements}. */
  public int getElements(Datatype datatype) throws MPIException {
    return Codes.narrow(getElementsX(datatype).getCount());
  }

  /** Returns the number of basic elements, however large: {@code MPI_Get_elements_x}. */
  public Count getElementsX(Datatype datatype) throws MPIException {
    io.gangway.Datatype type = Guard.WORLD.get(datatype::live);
    try {
      return new Count(type.size() == 0 ? 0 : type.elementsIn(bytes));
    } catch (MpiException endsInsideAnElement) {
      return new Count(MPI.UNDEFINED);
    }
  }

  /** Changes the number of basic elements: {@code MPI_Status_set_elements}. */
  public void setElements(Datatype datatype, int count) throws MPIException {
    setElementsX(datatype, new Count(count));
  }

  /** Changes the number of basic elements: {@code MPI_Status_set_elements_x}. */
  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    bytes = Guard.WORLD.get(() -> datatype.live().sizeOfElements(count.getCount()));
  }

  /** Changes what {@link #isCancelled} returns: {@code MPI_Status_set_cancelled}. */
  public void setCancelled(boolean flag) throws MPIException {
    Job.requireRunning();
    cancelled = flag;
  }

  /** Returns the sender's rank: {@code MPI_SOURCE}. */
  public int getSource() {
    return source;
  }

  /** Returns the message's tag: {@code MPI_TAG}. */
  public int getTag() {
    return tag;
  }

  /**
   * Returns {@link MPI#SUCCESS}, since an operation that fails throws instead: {@code MPI_ERROR}.
   */
  public int getError() {
    return MPI.SUCCESS;
  }

  /** Returns the request's place in the array of a wait or test for any or some. */
  public int getIndex() {
    return index;
  }
}
