package io.gangway;

import io.gangway.TypeContents.Combiner;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.types.DerivedTypes;
import io.gangway.internal.types.SubarrayTypes;
import io.gangway.internal.types.SubarrayTypes.Spread;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.TypeMap;
import io.gangway.internal.types.TypeRecipe;
import java.util.Arrays;
import java.util.List;

/**
 * The type of a message's items ({@code MPI_Datatype}). Arrays and typed buffers imply theirs.
 *
 * <p>Methods such as {@link #vector} derive a type from this one. It is ready for use ({@code
 * MPI_Type_commit}) through {@link Data#as}, and is freed by {@link #close} or when MPI finishes.
 */
public final class Datatype implements AutoCloseable {
  /** Uninterpreted bytes ({@code MPI_BYTE}): the type of a plain {@code ByteBuffer}. */
  public static final Datatype BYTE = of(TypeHandle.BYTE);

  /** The bytes that a {@link Packer} has written ({@code MPI_PACKED}). */
  public static final Datatype PACKED = of(TypeHandle.PACKED);

  /** {@code boolean} ({@code MPI_C_BOOL}). */
  public static final Datatype BOOLEAN = of(TypeHandle.BOOLEAN);

  /** {@code byte} as a number ({@code MPI_INT8_T}): the type of a {@code byte[]}. */
  public static final Datatype INT8 = of(TypeHandle.INT8);

  /** {@code char} ({@code MPI_UINT16_T}). */
  public static final Datatype CHAR = of(TypeHandle.CHAR);

  /** {@code short} ({@code MPI_INT16_T}). */
  public static final Datatype SHORT = of(TypeHandle.SHORT);

  /** {@code int} ({@code MPI_INT32_T}). */
  public static final Datatype INT = of(TypeHandle.INT);

  /** {@code long} ({@code MPI_INT64_T}). */
  public static final Datatype LONG = of(TypeHandle.LONG);

  /** A {@code byte} without sign ({@code MPI_UINT8_T}). */
  public static final Datatype UINT8 = of(TypeHandle.UINT8);

  /** A {@code short} without sign ({@code MPI_UINT16_T}): the same type as {@link #CHAR}. */
  public static final Datatype UINT16 = CHAR;

  /** An {@code int} without sign ({@code MPI_UINT32_T}). */
  public static final Datatype UINT32 = of(TypeHandle.UINT32);

  /** A {@code long} without sign ({@code MPI_UINT64_T}). */
  public static final Datatype UINT64 = of(TypeHandle.UINT64);

  /** {@code float} ({@code MPI_FLOAT}). */
  public static final Datatype FLOAT = of(TypeHandle.FLOAT);

  /** {@code double} ({@code MPI_DOUBLE}). */
  public static final Datatype DOUBLE = of(TypeHandle.DOUBLE);

  /** Two {@code float}s, real then imaginary ({@code MPI_C_FLOAT_COMPLEX}). */
  public static final Datatype FLOAT_COMPLEX = of(TypeHandle.FLOAT_COMPLEX);

  /** Two {@code double}s, real then imaginary ({@code MPI_C_DOUBLE_COMPLEX}). */
  public static final Datatype DOUBLE_COMPLEX = of(TypeHandle.DOUBLE_COMPLEX);

  /** A {@code short} and, at byte 4, its {@code int} location ({@code MPI_SHORT_INT}). */
  public static final Datatype SHORT_INT = of(TypeHandle.SHORT_INT);

  /** An {@code int} and its {@code int} location ({@code MPI_2INT}). */
  public static final Datatype INT_INT = of(TypeHandle.INT_INT);

  /** A {@code long} and its {@code int} location, in 16 bytes ({@code MPI_LONG_INT}). */
  public static final Datatype LONG_INT = of(TypeHandle.LONG_INT);

  /** A {@code float} and its {@code int} location ({@code MPI_FLOAT_INT}). */
  public static final Datatype FLOAT_INT = of(TypeHandle.FLOAT_INT);

  /** A {@code double} and its {@code int} location, in 16 bytes ({@code MPI_DOUBLE_INT}). */
  public static final Datatype DOUBLE_INT = of(TypeHandle.DOUBLE_INT);

  final TypeHandle type;
  private final Attributes attributes;

  private Datatype(TypeHandle type) {
    this.type = type;
    this.attributes = new Attributes(type);
  }

  /** The one object that stands for a type. */
  static Datatype of(TypeHandle type) {
    if (type.facade instanceof Datatype known) {
      return known;
    }
    synchronized (type) {
      if (type.facade == null) {
        type.facade = new Datatype(type);
      }
      return (Datatype) type.facade;
    }
  }

  private Datatype placed(Combiner combiner, long[] places, int... lengths) {
    return of(DerivedTypes.indexed(combiner, type, lengths.clone(), places.clone()));
  }

  /** {@code count} consecutive items as one ({@code MPI_Type_contiguous}). */
  public Datatype contiguous(long count) {
    return of(DerivedTypes.contiguous(type, count));
  }

  /** Blocks of items whose starts are {@code stride} items apart ({@code MPI_Type_vector}). */
  public Datatype vector(int blocks, int blockLength, int stride) {
    return of(DerivedTypes.vector(Combiner.VECTOR, type, blocks, blockLength, stride));
  }

  /** Like {@link #vector}, with the stride in bytes ({@code MPI_Type_create_hvector}). */
  public Datatype hvector(int blocks, int blockLength, long strideBytes) {
    return of(DerivedTypes.vector(Combiner.HVECTOR, type, blocks, blockLength, strideBytes));
  }

  /** Blocks of items, each with its length and its first item ({@code MPI_Type_indexed}). */
  public Datatype indexed(int[] blockLengths, int[] displacements) {
    return placed(Combiner.INDEXED, TypeRecipe.widen(displacements), blockLengths);
  }

  /** Like {@link #indexed}, with displacements in bytes ({@code MPI_Type_create_hindexed}). */
  public Datatype hindexed(int[] blockLengths, long[] byteDisplacements) {
    return placed(Combiner.HINDEXED, byteDisplacements, blockLengths);
  }

  /** Like {@link #indexed}, with blocks of one length ({@code MPI_Type_create_indexed_block}). */
  public Datatype indexedBlock(int blockLength, int[] displacements) {
    return placed(Combiner.INDEXED_BLOCK, TypeRecipe.widen(displacements), blockLength);
  }

  /** Like {@link #hindexed}, with blocks of one length ({@code MPI_Type_create_hindexed_block}). */
  public Datatype hindexedBlock(int blockLength, long[] byteDisplacements) {
    return placed(Combiner.HINDEXED_BLOCK, byteDisplacements, blockLength);
  }

  /**
   * Blocks that each have a length, a displacement in bytes and a type ({@code
   * MPI_Type_create_struct}). {@link RecordType} works these out for a record.
   */
  public static Datatype struct(int[] blockLengths, long[] byteDisplacements, Datatype[] types) {
    List<TypeHandle> handles = Arrays.stream(types).map(one -> one.type).toList();
    return of(DerivedTypes.struct(blockLengths.clone(), byteDisplacements.clone(), handles));
  }

  /**
   * A box within an array of these items ({@code MPI_Type_create_subarray}). Its extent is the
   * whole array. The box may be empty.
   */
  public Datatype subarray(int[] sizes, int[] subsizes, int[] starts, ArrayOrder order) {
    return of(SubarrayTypes.subarray(type, sizes.clone(), subsizes.clone(), starts.clone(), order));
  }

  /**
   * One rank's share of an array of these items, whose dimensions are dealt out over a grid of
   * ranks ({@code MPI_Type_create_darray}). Its extent is the whole array.
   *
   * @param rank a place in the grid, whose last dimension varies fastest whatever the order
   */
  public Datatype distributedArray(
      int rank, int[] sizes, List<Distribution> distributions, ArrayOrder order) {
    List<Spread> spreads = distributions.stream().map(one -> one.spread).toList();
    return of(SubarrayTypes.distributed(type, rank, sizes.clone(), spreads, order));
  }

  /** The same data with other bounds, in bytes ({@code MPI_Type_create_resized}). */
  public Datatype resized(long lowerBound, long extent) {
    return of(DerivedTypes.resized(type, lowerBound, extent));
  }

  /** An equal type with the attributes that their keys copy ({@code MPI_Type_dup}). */
  public Datatype duplicate() {
    Datatype copy = of(DerivedTypes.duplicate(type));
    attributes.copyTo(copy.attributes, copy::close);
    return copy;
  }

  /** The bytes of data in one item, without gaps ({@code MPI_Type_size}). */
  public long size() {
    return type.size();
  }

  /** The bytes from one item to the next ({@code MPI_Type_get_extent}). */
  public long extent() {
    return type.extent();
  }

  /** The offset from which the extent counts ({@code MPI_Type_get_extent}). */
  public long lowerBound() {
    return type.lowerBound();
  }

  /** The offset of an item's lowest byte of data ({@code MPI_Type_get_true_extent}). */
  public long trueLowerBound() {
    return type.map.first;
  }

  /** The bytes that an item's data spans ({@code MPI_Type_get_true_extent}). */
  public long trueExtent() {
    return type.map.end - type.map.first;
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
    long result =
        amount < 0 || amount > TypeMap.LIMIT / 16 ? -1 : type.map.convert(amount, toElements);
    if (result < 0) {
      String end = amount + (toElements ? " bytes" : " elements");
      throw new MpiException(
          operation, ErrorClass.TYPE, "a message of " + this + " cannot end after " + end);
    }
    return result;
  }

  /** Whether this is one of the constants, which cannot be closed. */
  public boolean isPredefined() {
    return type.isPredefined();
  }

  /** How the type was made ({@code MPI_Type_get_envelope}, {@code MPI_Type_get_contents}). */
  public TypeContents contents() {
    return new TypeContents(type.contents);
  }

  /** The name, which a derived type lacks until it is given one ({@code MPI_Type_get_name}). */
  public String name() {
    return type.name;
  }

  /** Names the type in error messages and for tools ({@code MPI_Type_set_name}). */
  public void setName(String newName) {
    try (Call call = Call.open("MPI_Type_set_name")) {
      long text = call.name(newName);
      call.check(DatatypeCalls.setName(type.live(call), text));
      type.name = newName;
    }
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
      throw new MpiException("MPI_Type_free", ErrorClass.TYPE, this + " cannot be closed");
    }
    attributes.deleteAllThen(type::close);
  }

  @Override
  public String toString() {
    return type.toString();
  }
}
