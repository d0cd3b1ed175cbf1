package io.gangway;

import io.gangway.TypeContents.Combiner;
import io.gangway.bridge.Constants;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.bridge.WireTypeCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.core.Hints;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.ArrayTypes;
import io.gangway.internal.types.DerivedTypes;
import io.gangway.internal.types.TypeMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The type of a message's items ({@code MPI_Datatype}). Arrays and typed buffers imply theirs.
 *
 * <p>Methods such as {@link #vector} derive a type from this one. It is ready for use ({@code
 * MPI_Type_commit}) through {@link Data#as}, and is freed by {@link #close} or when MPI finishes.
 */
public final class Datatype extends Handle implements AutoCloseable {
  /** What a type's values are, which decides the reductions that it allows. */
  public enum Category {
    UNTYPED,
    PACKED,
    BOOLEAN,
    INTEGER,
    FLOATING,
    COMPLEX,
    PAIR,
    DERIVED
  }

  private static final Map<String, Datatype> PREDEFINED = new HashMap<>();

  /** Uninterpreted bytes ({@code MPI_BYTE}): the type of a plain {@code ByteBuffer}. */
  public static final Datatype BYTE = basic("MPI_BYTE", Category.UNTYPED, 1, 1);

  /** The bytes that a {@link Packer} has written ({@code MPI_PACKED}). */
  public static final Datatype PACKED = basic("MPI_PACKED", Category.PACKED, 1, 1);

  /** {@code boolean} ({@code MPI_C_BOOL}). */
  public static final Datatype BOOLEAN = basic("MPI_C_BOOL", Category.BOOLEAN, 1, 1);

  /** {@code byte} as a number ({@code MPI_INT8_T}): the type of a {@code byte[]}. */
  public static final Datatype INT8 = basic("MPI_INT8_T", Category.INTEGER, 1, 1);

  /** {@code char} ({@code MPI_UINT16_T}). */
  public static final Datatype CHAR = basic("MPI_UINT16_T", Category.INTEGER, 2, 2);

  /** {@code short} ({@code MPI_INT16_T}). */
  public static final Datatype SHORT = basic("MPI_INT16_T", Category.INTEGER, 2, 2);

  /** {@code int} ({@code MPI_INT32_T}). */
  public static final Datatype INT = basic("MPI_INT32_T", Category.INTEGER, 4, 4);

  /** {@code long} ({@code MPI_INT64_T}). */
  public static final Datatype LONG = basic("MPI_INT64_T", Category.INTEGER, 8, 8);

  /** A {@code byte} without sign ({@code MPI_UINT8_T}). */
  public static final Datatype UINT8 = basic("MPI_UINT8_T", Category.INTEGER, 1, 1);

  /** A {@code short} without sign ({@code MPI_UINT16_T}): the same type as {@link #CHAR}. */
  public static final Datatype UINT16 = CHAR;

  /** An {@code int} without sign ({@code MPI_UINT32_T}). */
  public static final Datatype UINT32 = basic("MPI_UINT32_T", Category.INTEGER, 4, 4);

  /** A {@code long} without sign ({@code MPI_UINT64_T}). */
  public static final Datatype UINT64 = basic("MPI_UINT64_T", Category.INTEGER, 8, 8);

  /** {@code float} ({@code MPI_FLOAT}). */
  public static final Datatype FLOAT = basic("MPI_FLOAT", Category.FLOATING, 4, 4);

  /** {@code double} ({@code MPI_DOUBLE}). */
  public static final Datatype DOUBLE = basic("MPI_DOUBLE", Category.FLOATING, 8, 8);

  /** Two {@code float}s, real then imaginary ({@code MPI_C_FLOAT_COMPLEX}). */
  public static final Datatype FLOAT_COMPLEX = basic("MPI_C_FLOAT_COMPLEX", Category.COMPLEX, 8, 4);

  /** Two {@code double}s, real then imaginary ({@code MPI_C_DOUBLE_COMPLEX}). */
  public static final Datatype DOUBLE_COMPLEX =
      basic("MPI_C_DOUBLE_COMPLEX", Category.COMPLEX, 16, 8);

  /** A {@code short} and, at byte 4, its {@code int} location ({@code MPI_SHORT_INT}). */
  public static final Datatype SHORT_INT = pair("MPI_SHORT_INT", SHORT);

  /** An {@code int} and its {@code int} location ({@code MPI_2INT}). */
  public static final Datatype INT_INT = pair("MPI_2INT", INT);

  /** A {@code long} and its {@code int} location, in 16 bytes ({@code MPI_LONG_INT}). */
  public static final Datatype LONG_INT = pair("MPI_LONG_INT", LONG);

  /** A {@code float} and its {@code int} location ({@code MPI_FLOAT_INT}). */
  public static final Datatype FLOAT_INT = pair("MPI_FLOAT_INT", FLOAT);

  /** A {@code double} and its {@code int} location, in 16 bytes ({@code MPI_DOUBLE_INT}). */
  public static final Datatype DOUBLE_INT = pair("MPI_DOUBLE_INT", DOUBLE);

  public final Category category;
  public final TypeMap map;

  /** The one predefined type that this is made of, or null if there are several or none. */
  public final @Nullable Datatype element;

  /** Whether reductions of this type are known to need nothing but the library's own call. */
  public boolean reducesPlainly;

  private final TypeContents contents;
  private final Attributes attributes = new Attributes(this);
  private volatile String name;

  private Datatype(String name, Category category, TypeMap map) {
    this.name = name;
    this.category = category;
    this.map = map;
    this.element = this;
    this.contents = TypeContents.NAMED;
    this.reducesPlainly = category != Category.INTEGER || (map.size > 2 && !name.contains("UINT"));
  }

  /** Wraps a committed derived type. */
  public Datatype(long handle, TypeMap map, TypeContents contents, @Nullable Datatype element) {
    this.handle = handle;
    this.name = "";
    this.category = Category.DERIVED;
    this.map = map;
    this.element = element;
    this.contents = contents;
  }

  private static Datatype basic(String name, Category category, int bytes, int partBytes) {
    return predefine(name, category, new TypeMap(name, bytes, partBytes));
  }

  private static Datatype pair(String name, Datatype value) {
    long location = Math.max(value.size(), Integer.BYTES);
    List<TypeMap.Part> parts = List.of(value.map.run(0, 1), INT.map.run(location, 1));
    return predefine(name, Category.PAIR, new TypeMap(parts, 0, 2 * location));
  }

  private static Datatype predefine(String name, Category category, TypeMap map) {
    Datatype type = new Datatype(name, category, map);
    PREDEFINED.put(name, type);
    return type;
  }

  /** Gives the predefined types the loaded library's handles. */
  public static void bind() {
    for (Map.Entry<String, Datatype> entry : PREDEFINED.entrySet()) {
      entry.getValue().handle = Constants.value(entry.getKey());
    }
  }

  /** The constant with this handle, if there is one. */
  public static Optional<Datatype> predefined(long handle) {
    return PREDEFINED.values().stream().filter(type -> type.handle == handle).findFirst();
  }

  /** {@code count} consecutive items as one ({@code MPI_Type_contiguous}). */
  public Datatype contiguous(long count) {
    return DerivedTypes.contiguous(this, count);
  }

  /** Blocks of items whose starts are {@code stride} items apart ({@code MPI_Type_vector}). */
  public Datatype vector(int blocks, int blockLength, int stride) {
    return DerivedTypes.vector(Combiner.VECTOR, this, blocks, blockLength, stride);
  }

  /** Like {@link #vector}, with the stride in bytes ({@code MPI_Type_create_hvector}). */
  public Datatype hvector(int blocks, int blockLength, long strideBytes) {
    return DerivedTypes.vector(Combiner.HVECTOR, this, blocks, blockLength, strideBytes);
  }

  /** Blocks of items, each with its length and its first item ({@code MPI_Type_indexed}). */
  public Datatype indexed(int[] blockLengths, int[] displacements) {
    return DerivedTypes.indexed(Combiner.INDEXED, this, blockLengths, Blocks.widen(displacements));
  }

  /** Like {@link #indexed}, with displacements in bytes ({@code MPI_Type_create_hindexed}). */
  public Datatype hindexed(int[] blockLengths, long[] byteDisplacements) {
    return DerivedTypes.indexed(Combiner.HINDEXED, this, blockLengths, byteDisplacements);
  }

  /** Like {@link #indexed}, with blocks of one length ({@code MPI_Type_create_indexed_block}). */
  public Datatype indexedBlock(int blockLength, int[] displacements) {
    return DerivedTypes.indexed(
        Combiner.INDEXED_BLOCK, this, new int[] {blockLength}, Blocks.widen(displacements));
  }

  /** Like {@link #hindexed}, with blocks of one length ({@code MPI_Type_create_hindexed_block}). */
  public Datatype hindexedBlock(int blockLength, long[] byteDisplacements) {
    return DerivedTypes.indexed(
        Combiner.HINDEXED_BLOCK, this, new int[] {blockLength}, byteDisplacements);
  }

  /**
   * Blocks that each have a length, a displacement in bytes and a type ({@code
   * MPI_Type_create_struct}). {@link RecordType} works these out for a record.
   */
  public static Datatype struct(int[] blockLengths, long[] byteDisplacements, Datatype[] types) {
    return DerivedTypes.struct(blockLengths, byteDisplacements, types);
  }

  /**
   * A box within an array of these items ({@code MPI_Type_create_subarray}). Its extent is the
   * whole array. The box may be empty.
   */
  public Datatype subarray(int[] sizes, int[] subsizes, int[] starts, ArrayOrder order) {
    return ArrayTypes.subarray(this, sizes.clone(), subsizes.clone(), starts.clone(), order);
  }

  /**
   * One rank's share of an array of these items, whose dimensions are dealt out over a grid of
   * ranks ({@code MPI_Type_create_darray}). Its extent is the whole array.
   *
   * @param rank a place in the grid, whose last dimension varies fastest whatever the order
   */
  public Datatype distributedArray(
      int rank, int[] sizes, List<Distribution> distributions, ArrayOrder order) {
    return ArrayTypes.distributed(this, rank, sizes.clone(), List.copyOf(distributions), order);
  }

  /** The same data with other bounds, in bytes ({@code MPI_Type_create_resized}). */
  public Datatype resized(long lowerBound, long extent) {
    return DerivedTypes.resized(this, lowerBound, extent);
  }

  /** An equal type with the attributes that their keys copy ({@code MPI_Type_dup}). */
  public Datatype duplicate() {
    Datatype copy = DerivedTypes.duplicate(this);
    attributes.copyTo(copy.attributes);
    return copy;
  }

  /** The bytes of data in one item, without gaps ({@code MPI_Type_size}). */
  public long size() {
    return map.size;
  }

  /** The bytes from one item to the next ({@code MPI_Type_get_extent}). */
  public long extent() {
    return map.extent;
  }

  /** The offset from which the extent counts ({@code MPI_Type_get_extent}). */
  public long lowerBound() {
    return map.lowerBound;
  }

  /** The offset of an item's lowest byte of data ({@code MPI_Type_get_true_extent}). */
  public long trueLowerBound() {
    return map.first;
  }

  /** The bytes that an item's data spans ({@code MPI_Type_get_true_extent}). */
  public long trueExtent() {
    return map.end - map.first;
  }

  /**
   * The basic elements in a message of these items that has this size, such as a {@link
   * Status#byteSize} ({@code MPI_Get_elements}). The last item may be incomplete.
   */
  public long elementsIn(long bytes) {
    return convert("MPI_Get_elements", bytes, true);
  }

  /** The reverse of {@link #elementsIn}, as {@code MPI_Status_set_elements} needs it. */
  public long sizeOfElements(long elements) {
    return convert("MPI_Status_set_elements", elements, false);
  }

  private long convert(String operation, long amount, boolean toElements) {
    long result = amount < 0 || amount > TypeMap.LIMIT / 16 ? -1 : map.convert(amount, toElements);
    if (result < 0) {
      String unit = toElements ? " bytes" : " elements";
      throw Errors.refuse(
          operation,
          ErrorClass.TYPE,
          "a message of " + this + " cannot end after " + amount + unit);
    }
    return result;
  }

  /** Whether this is one of the constants, which cannot be closed. */
  public boolean isPredefined() {
    return category != Category.DERIVED;
  }

  /** How the type was made ({@code MPI_Type_get_envelope}, {@code MPI_Type_get_contents}). */
  public TypeContents contents() {
    return contents;
  }

  /** The name, which a derived type lacks until it is given one ({@code MPI_Type_get_name}). */
  public String name() {
    return name;
  }

  /** Names the type in error messages and for tools ({@code MPI_Type_set_name}). */
  public void setName(String newName) {
    try (Call call = Call.open("MPI_Type_set_name")) {
      long text =
          Hints.bounded(call, "the name", newName, "MPI_MAX_OBJECT_NAME", ErrorClass.ARGUMENT);
      call.check(DatatypeCalls.setName(live(call), text));
      name = newName;
    }
  }

  /** Names the type in Java only, where a name may be of any length. */
  public void label(String newName) {
    name = newName;
  }

  /** The values cached on this type ({@code MPI_Type_set_attr}, {@code MPI_Type_get_attr}). */
  public Attributes attributes() {
    return attributes;
  }

  /**
   * Frees a derived type ({@code MPI_Type_free}). Open requests still finish, and types that were
   * made from it stay valid.
   */
  @Override
  public void close() {
    if (isPredefined()) {
      throw Errors.refuse("MPI_Type_free", ErrorClass.TYPE, this + " cannot be closed");
    }
    attributes.deleteAllThen(() -> closeHandle("MPI_Type_free"));
  }

  @Override
  public ErrorClass errorClass() {
    return ErrorClass.TYPE;
  }

  @Override
  public int freeHandle() {
    DerivedTypes.forget(this);
    return WireTypeCalls.free(handle);
  }

  @Override
  public String toString() {
    return name.isEmpty() ? contents.combiner().describe(element) : name;
  }
}
