package mpi;

/**
 * The layout of {@link MPI#SHORT_INT}: a value and an index, for {@link MPI#MINLOC} and {@link
 * MPI#MAXLOC}.
 */
public final class ShortInt extends Struct {
  private final int valueField = addShort();
  private final int indexField = setOffset(Integer.BYTES).addInt();

  ShortInt() {}

  @Override
  protected Data newData() {
    return new Data();
  }

  /** A view of one pair. */
  public final class Data extends Struct.Data {

    /** Makes a view of nothing; {@code getData} gives views of memory. */
    public Data() {}

    /** Reads the value. */
    public short getValue() {
      return getShort(valueField);
    }

    /** Reads the index. */
    public int getIndex() {
      return getInt(indexField);
    }

    /** Writes the value. */
    public void putValue(short value) {
      putShort(valueField, value);
    }

    /** Writes the index. */
    public void putIndex(int index) {
      putInt(indexField, index);
    }
  }
}
