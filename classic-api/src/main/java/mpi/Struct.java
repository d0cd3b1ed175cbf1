package mpi;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a record in bytes. A subclass adds its fields, keeps their offsets, and reads and
 * writes them in a subclass of {@link Data}. Fields follow each other without padding; the first
 * use fixes the layout.
 */
@SuppressWarnings({
  "TypeParameterUnusedInFormals",
  "unchecked"
}) // Programs rely on these signatures.
public abstract class Struct {
  private record Field(Datatype type, int length, int itemBytes) {}

  private static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);

  /** By offset. An empty field shares its offset with the next, which replaces it. */
  private final Map<Integer, Field> fields = new LinkedHashMap<>();

  private int end;
  private int extent;
  private volatile @Nullable Datatype datatype;

  /** For subclasses. */
  public Struct() {}

  /** Returns the bytes from one record to the next, with the padding that MPI adds. */
  public final int getExtent() throws MPIException {
    getType();
    return extent;
  }

  /** Returns the datatype of one record: {@code MPI_Type_create_struct}. */
  public final Datatype getType() throws MPIException {
    Datatype known = datatype;
    return known != null ? known : commit();
  }

  /** Returns a new object of the subclass's own kind of {@link Data}. */
  protected abstract Data newData();

  /** Returns a view of the first record in a buffer. */
  public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
    return getData(buffer, 0);
  }

  /** Returns a view of record {@code index} in a buffer. */
  public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
    return view(buffer, Math.multiplyExact(index, getExtent()));
  }

  /** Returns a view of the first record in an array. */
  public final <T extends Data> T getData(byte[] array) throws MPIException {
    return getData(array, 0);
  }

  /** Returns a view of record {@code index} in an array. */
  public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
    return getData(MPI.slice(array, 0), index);
  }

  /** Leaves a gap, so that the next field starts at this byte. */
  public final Struct setOffset(int offset) {
    requireOpen();
    if (offset < end) {
      throw new IllegalArgumentException(
          "offset " + offset + " lies within the " + end + " bytes of the earlier fields");
    }
    end = offset;
    return this;
  }

  /** Adds a field of one {@code byte} and returns its offset. */
  public final int addByte() {
    return addByte(1);
  }

  /** Adds a field that is an array of {@code byte} and returns its offset. */
  public final int addByte(int length) {
    return add(MPI.BYTE, length);
  }

  /** Adds a field of one {@code char} and returns its offset. */
  public final int addChar() {
    return addChar(1);
  }

  /** Adds a field that is an array of {@code char} and returns its offset. */
  public final int addChar(int length) {
    return add(MPI.CHAR, length);
  }

  /** Adds a field of one {@code short} and returns its offset. */
  public final int addShort() {
    return addShort(1);
  }

  /** Adds a field that is an array of {@code short} and returns its offset. */
  public final int addShort(int length) {
    return add(MPI.SHORT, length);
  }

  /** Adds a field of one {@code int} and returns its offset. */
  public final int addInt() {
    return addInt(1);
  }

  /** Adds a field that is an array of {@code int} and returns its offset. */
  public final int addInt(int length) {
    return add(MPI.INT, length);
  }

  /** Adds a field of one {@code long} and returns its offset. */
  public final int addLong() {
    return addLong(1);
  }

  /** Adds a field that is an array of {@code long} and returns its offset. */
  public final int addLong(int length) {
    return add(MPI.LONG, length);
  }

  /** Adds a field of one {@code float} and returns its offset. */
  public final int addFloat() {
    return addFloat(1);
  }

  /** Adds a field that is an array of {@code float} and returns its offset. */
  public final int addFloat(int length) {
    return add(MPI.FLOAT, length);
  }

  /** Adds a field of one {@code double} and returns its offset. */
  public final int addDouble() {
    return addDouble(1);
  }

  /** Adds a field that is an array of {@code double} and returns its offset. */
  public final int addDouble(int length) {
    return add(MPI.DOUBLE, length);
  }

  /** Adds a field of one record and returns its offset. */
  public final int addStruct(Struct struct) throws MPIException {
    return addStruct(struct, 1);
  }

  /** Adds a field that is an array of records and returns its offset. */
  public final int addStruct(Struct struct, int length) throws MPIException {
    return addData(struct.getType(), length);
  }

  /** Adds a field of one item of any datatype and returns its offset. */
  public final int addData(Datatype type) throws MPIException {
    return addData(type, 1);
  }

  /** Adds a field that is an array of any datatype and returns its offset. */
  public final int addData(Datatype type, int length) throws MPIException {
    type.commit();
    return add(type, length);
  }

  private int add(Datatype type, int length) {
    requireOpen();
    int offset = end;
    Field field = new Field(type, length, Math.toIntExact(type.live().extent()));
    end = Math.addExact(offset, Math.multiplyExact(field.itemBytes(), length));
    fields.put(offset, field);
    return offset;
  }

  private void requireOpen() {
    if (datatype != null) {
      throw new AssertionError("the struct is in use, so its fields are fixed");
    }
  }

  private synchronized Datatype commit() throws MPIException {
    Datatype type = datatype;
    if (type == null) {
      type =
          Datatype.createStruct(
              fields.values().stream().mapToInt(Field::length).toArray(),
              fields.keySet().stream().mapToInt(Integer::intValue).toArray(),
              fields.values().stream().map(Field::type).toArray(Datatype[]::new));
      extent = type.getExtent();
      datatype = type;
    }
    return type;
  }

  private <D extends Data> D view(ByteBuffer buffer, int start) {
    Data data = newData();
    data.bytes = buffer;
    data.start = start;
    return (D) data;
  }

  private boolean has(@Nullable Datatype type, int offset, int index) {
    Field field = fields.get(offset);
    return field != null && field.type().equals(type) && index >= 0 && index < field.length();
  }

  /**
   * A view of one record. A field is named by the offset that adding it returned; with assertions
   * on, its type and index are checked.
   */
  public abstract class Data {
    private ByteBuffer bytes = NO_BYTES;
    private int start;

    /** For subclasses. */
    public Data() {}

    /** Returns a buffer that starts at this record. */
    public final ByteBuffer getBuffer() {
      return from(start);
    }

    /** Reads a {@code byte} field. */
    protected final byte getByte(int field) {
      return getByte(field, 0);
    }

    /** Reads one {@code byte} of an array field. */
    protected final byte getByte(int field, int index) {
      return bytes.get(place(MPI.BYTE, field, index));
    }

    /** Writes a {@code byte} field. */
    protected final void putByte(int field, byte value) {
      putByte(field, 0, value);
    }

    /** Writes one {@code byte} of an array field. */
    protected final void putByte(int field, int index, byte value) {
      bytes.put(place(MPI.BYTE, field, index), value);
    }

    /** Reads a {@code char} field. */
    protected final char getChar(int field) {
      return getChar(field, 0);
    }

    /** Reads one {@code char} of an array field. */
    protected final char getChar(int field, int index) {
      return bytes.getChar(place(MPI.CHAR, field, index));
    }

    /** Writes a {@code char} field. */
    protected final void putChar(int field, char value) {
      putChar(field, 0, value);
    }

    /** Writes one {@code char} of an array field. */
    protected final void putChar(int field, int index, char value) {
      bytes.putChar(place(MPI.CHAR, field, index), value);
    }

    /** Reads a {@code short} field. */
    protected final short getShort(int field) {
      return getShort(field, 0);
    }

    /** Reads one {@code short} of an array field. */
    protected final short getShort(int field, int index) {
      return bytes.getShort(place(MPI.SHORT, field, index));
    }

    /** Writes a {@code short} field. */
    protected final void putShort(int field, short value) {
      putShort(field, 0, value);
    }

    /** Writes one {@code short} of an array field. */
    protected final void putShort(int field, int index, short value) {
      bytes.putShort(place(MPI.SHORT, field, index), value);
    }

    /** Reads a {@code int} field. */
    protected final int getInt(int field) {
      return getInt(field, 0);
    }

    /** Reads one {@code int} of an array field. */
    protected final int getInt(int field, int index) {
      return bytes.getInt(place(MPI.INT, field, index));
    }

    /** Writes a {@code int} field. */
    protected final void putInt(int field, int value) {
      putInt(field, 0, value);
    }

    /** Writes one {@code int} of an array field. */
    protected final void putInt(int field, int index, int value) {
      bytes.putInt(place(MPI.INT, field, index), value);
    }

    /** Reads a {@code long} field. */
    protected final long getLong(int field) {
      return getLong(field, 0);
    }

    /** Reads one {@code long} of an array field. */
    protected final long getLong(int field, int index) {
      return bytes.getLong(place(MPI.LONG, field, index));
    }

    /** Writes a {@code long} field. */
    protected final void putLong(int field, long value) {
      putLong(field, 0, value);
    }

    /** Writes one {@code long} of an array field. */
    protected final void putLong(int field, int index, long value) {
      bytes.putLong(place(MPI.LONG, field, index), value);
    }

    /** Reads a {@code float} field. */
    protected final float getFloat(int field) {
      return getFloat(field, 0);
    }

    /** Reads one {@code float} of an array field. */
    protected final float getFloat(int field, int index) {
      return bytes.getFloat(place(MPI.FLOAT, field, index));
    }

    /** Writes a {@code float} field. */
    protected final void putFloat(int field, float value) {
      putFloat(field, 0, value);
    }

    /** Writes one {@code float} of an array field. */
    protected final void putFloat(int field, int index, float value) {
      bytes.putFloat(place(MPI.FLOAT, field, index), value);
    }

    /** Reads a {@code double} field. */
    protected final double getDouble(int field) {
      return getDouble(field, 0);
    }

    /** Reads one {@code double} of an array field. */
    protected final double getDouble(int field, int index) {
      return bytes.getDouble(place(MPI.DOUBLE, field, index));
    }

    /** Writes a {@code double} field. */
    protected final void putDouble(int field, double value) {
      putDouble(field, 0, value);
    }

    /** Writes one {@code double} of an array field. */
    protected final void putDouble(int field, int index, double value) {
      bytes.putDouble(place(MPI.DOUBLE, field, index), value);
    }

    /** Returns a view of a field that is a record. */
    protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
      return getData(struct, field, 0);
    }

    /** Returns a view of one record of an array field. */
    protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
      Struct inner = struct;
      return inner.view(bytes, place(inner.datatype, inner.extent, field, index));
    }

    /** Returns a buffer that starts at a field of any datatype. */
    protected final ByteBuffer getBuffer(Datatype type, int field) {
      return from(place(type, 0, field, 0));
    }

    /** Returns a buffer that starts at one item of an array field of any datatype. */
    protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
      return from(place(type, type.getExtent() * type.element.bytes, field, index));
    }

    private ByteBuffer from(int offset) {
      return offset == 0 ? bytes : MPI.slice(bytes, offset);
    }

    private int place(Datatype primitive, int field, int index) {
      return place(primitive, primitive.element.bytes, field, index);
    }

    private int place(@Nullable Datatype type, int itemBytes, int field, int index) {
      assert has(type, field, index)
          : "no field at " + field + " has this type and an index " + index;
      return start + field + index * itemBytes;
    }
  }
}
