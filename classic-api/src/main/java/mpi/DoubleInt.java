package mpi;

/**
 * The layout of {@link MPI#DOUBLE_INT}: a value and an index, for {@link MPI#MINLOC} and {@link
 * MPI#MAXLOC}.
 */
public final class DoubleInt extends Struct {
  private final int valueField = addDouble();
  private final int indexField = addInt();

  DoubleInt() {}

  @Override
  protected Data newData() {
    return new Data();
  }

  /** A view of one pair. */
  public final class Data extends Struct.Data {

    /** Makes a view of nothing; {@code getData} gives views of memory. */
    public Data() {}

    /** Reads the value. */
    public double getValue() {
      return getDouble(valueField);
    }

    /** Reads the index. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value. */
    public void putValue(double value) {
      putDouble(valueField, value);
    }

    /** Writes the index. */
    public void putIndex(int index) {
      putInt(indexField, index);
    }
  }
}
