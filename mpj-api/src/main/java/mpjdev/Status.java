package mpjdev;

/** The fields of {@link mpi.Status}. */
public class Status {
  /** The sender's rank. */
  public int source = -1;

  /** The message's tag. */
  public int tag;

  /** The place of its request in the array that a wait or test was given. */
  public int index;

  /** How many items were received. After a probe it counts bytes. */
  public int count;

  /** The message's size. */
  public int countInBytes;

  /** How many of the array's elements were received. After a probe it counts bytes. */
  public int numEls;

  /** The status of no message. */
  public Status() {}
}
