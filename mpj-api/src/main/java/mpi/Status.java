package mpi;

import io.gangway.mpj.Arrival;
import io.gangway.mpj.Channel;
import io.gangway.mpj.Element;
import org.jspecify.annotations.Nullable;

/** What is known of a message that was received or probed. */
public class Status extends mpjdev.Status {
  private boolean cancelled;

  /** After a probe, the message and where it waits. */
  private @Nullable Arrival probed;

  private @Nullable Channel channel;

  /** The status of no message. */
  public Status() {}

  /** A copy. */
  public Status(mpjdev.Status other) {
    source = other.source;
    tag = other.tag;
    index = other.index;
    count = other.count;
    countInBytes = other.countInBytes;
    numEls = other.numEls;
  }

  /**
   * Makes this describe a message. As in MPJ Express, a receive of items with no elements gets as
   * many as it has asked for.
   */
  final Status describe(Arrival message, int itemSize, int asked) {
    source = message.source();
    tag = message.tag();
    countInBytes = (int) message.bytes();
    numEls = message.elements() < 0 ? countInBytes : message.elements();
    count = items(numEls, itemSize);
    cancelled = message.cancelled();
    if (itemSize == 0 && asked > 0) {
      count = asked;
      numEls = MPI.UNDEFINED;
    }
    return this;
  }

  static Status probed(Arrival message, Channel channel) {
    Status status = new Status().describe(message, 1, 0);
    status.probed = message.elements() < 0 ? message : null;
    status.channel = channel;
    return status;
  }

  private static int items(int elements, int size) {
    return size <= 1 ? elements : elements % size == 0 ? elements / size : MPI.UNDEFINED;
  }

  /** How many items the message has, or {@link MPI#UNDEFINED} if it ends inside one. */
  public int Get_count(Datatype datatype) throws MPIException {
    int size = datatype.layout.size;
    return size == 0 ? count : items(Get_elements(datatype), size);
  }

  /** How many of an array's elements the message has. */
  public int Get_elements(Datatype datatype) throws MPIException {
    Arrival message = probed;
    Channel waitsIn = channel;
    Element element = datatype.layout.element;
    if (message == null || waitsIn == null) {
      return numEls;
    } else if (element != Element.OBJECT) {
      return (int) (message.bytes() / Math.max(1, element.bytes));
    }
    numEls = MPIException.from(() -> waitsIn.countObjects(message));
    count = numEls;
    probed = null;
    return numEls;
  }

  /** Whether the receive was cancelled, and so took no message. */
  public boolean Test_cancelled() throws MPIException {
    return cancelled;
  }

  /** Does nothing, since this holds nothing of the library's. */
  public void free() {}
}
