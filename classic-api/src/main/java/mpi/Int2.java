package mpi;

/**
 * The layout of {@link MPI#INT2}: a value and an index, for {@link MPI#MINLOC} and {@link
 * MPI#MAXLOC}.
 */
public final class Int2 extends Struct {
  private final int valueField = addInt();
  private final int indexField = addInt();

  Int2() {}

  @Override
  protected Data newData() {
    return new Data();
  }

  /** A view of one pair. */
  public final class Data extends Struct.Data {

    /** Makes a view of nothing; {@code getData} gives views of memory. */
    public Data() {}

    /** Reads the value. */
    public int getValue() {
      return getInt(valueField);
    }

    /** Reads the index. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value. */
    public void putValue(int value) {
      putInt(valueField, value);
    }

    /** Writes the index. */
    public void putIndex(int index) {
      putInt(indexField, index);
    }
  }
}
