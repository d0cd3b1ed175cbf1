package mpi;

/**
 * The layout of {@link MPI#FLOAT_INT}: a value and an index, for {@link MPI#MINLOC} and {@link
 * MPI#MAXLOC}.
 */
public final class FloatInt extends Struct {
  private final int valueField = addFloat();
  private final int indexField = addInt();

  FloatInt() {}

  @Override
  protected Data newData() {
    return new Data();
  }

  /** A view of one pair. */
  public final class Data extends Struct.Data {

    /** Makes a view of nothing; {@code getData} gives views of memory. */
    public Data() {}

    /** Reads the value. */
    public float getValue() {
      return getFloat(valueField);
    }

    /** Reads the index. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value. */
    public void putValue(float value) {
      putFloat(valueField, value);
    }

    /** Writes the index. */
    public void putIndex(int index) {
      putInt(indexField, index);
    }
  }
}
