package mpjbuf;

/** Stands for the memory of a {@link Buffer}, which in Gangway finds its own. */
public interface RawBuffer {
  /** The size that was asked for. */
  int capacity();
}
