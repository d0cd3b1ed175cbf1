package mpi;

/**
 * The layout of {@link MPI#LONG_INT}: a value and an index, for {@link MPI#MINLOC} and {@link
 * MPI#MAXLOC}.
 */
public final class LongInt extends Struct {
  private final int valueField = addLong();
  private final int indexField = addInt();

  LongInt() {}

  @Override
  protected Data newData() {
    return new Data();
  }

  /** A view of one pair. */
  public final class Data extends Struct.Data {

    /** Makes a view of nothing; {@code getData} gives views of memory. */
    public Data() {}

    /** Reads the value. */
    public long getValue() {
      return getLong(valueField);
    }

    /** Reads the index. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value. */
    public void putValue(long value) {
      putLong(valueField, value);
    }

    /** Writes the index. */
    public void putIndex(int index) {
      putInt(indexField, index);
    }
  }
}
