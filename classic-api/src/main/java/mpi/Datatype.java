package mpi;

import io.gangway.ErrorClass;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The layout of an item in memory: {@code MPI_Datatype}. Bounds, extents and sizes are returned in
 * elements of the primitive that the type is made of; for a struct or a pair, in bytes.
 */
public final class Datatype implements Freeable, Cloneable {
  final Element element;

  /** Whether some items lie before the start of their buffer. */
  final boolean reachesBack;

  private final AttributeTable attributes =
      new AttributeTable(AttributeTable.Kind.DATATYPE, Guard.WORLD, this::live);
  private io.gangway.@Nullable Datatype type;

  Datatype(io.gangway.@Nullable Datatype type, Element element) {
    this.type = type;
    this.element = element;
    reachesBack = type != null && (type.trueLowerBound() < 0 || type.extent() < 0);
  }

  /** Returns the lower bound: {@code MPI_Type_get_extent}. */
  public int getLb() throws MPIException {
    return inElements(checked().lowerBound());
  }

  /** Returns the distance from one item to the next: {@code MPI_Type_get_extent}. */
  public int getExtent() throws MPIException {
    return inElements(checked().extent());
  }

  /** Returns the place of the lowest element: {@code MPI_Type_get_true_extent}. */
  public int getTrueLb() throws MPIException {
    return inElements(checked().trueLowerBound());
  }

  /**
   * Returns the span from the lowest element to the end of the highest: {@code
   * MPI_Type_get_true_extent}.
   */
  public int getTrueExtent() throws MPIException {
    return inElements(checked().trueExtent());
  }

  /** Returns an item's size without its gaps: {@code MPI_Type_size}. */
  public int getSize() throws MPIException {
    return inElements(checked().size());
  }

  /** Only checks the type, since every type is made ready for use: {@code MPI_Type_commit}. */
  public void commit() throws MPIException {
    checked();
  }

  /** Frees a derived type; types made from it stay valid: {@code MPI_Type_free}. */
  @Override
  public void free() throws MPIException {
    if (type != null) {
      Guard.WORLD.run(type::close);
      type = null;
    }
  }

  /** Tells whether this is {@code MPI_DATATYPE_NULL}. */
  public boolean isNull() {
    return type == null;
  }

  /** Does what {@link #dup} does. */
  @Override
  public Datatype clone() {
    return Copies.unchecked(this::dup);
  }

  /** Returns a copy, with the same attributes: {@code MPI_Type_dup}. */
  public Datatype dup() throws MPIException {
    Datatype copy = derive(io.gangway.Datatype::duplicate);
    attributes.copyTo(copy.attributes);
    return copy;
  }

  /** Makes a type of items that follow each other: {@code MPI_Type_contiguous}. */
  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return oldType.derive(old -> old.contiguous(count));
  }

  /** Makes a type of equal blocks at a stride in items: {@code MPI_Type_vector}. */
  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return oldType.derive(old -> old.vector(count, blockLength, stride));
  }

  /** Makes a type of equal blocks at a stride in bytes: {@code MPI_Type_create_hvector}. */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return oldType.derive(old -> old.hvector(count, blockLength, stride));
  }

  /** Makes a type of blocks at displacements in items: {@code MPI_Type_indexed}. */
  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return oldType.derive(old -> old.indexed(blockLengths, oneEach(blockLengths, displacements)));
  }

  /** Makes a type of blocks at displacements in bytes: {@code MPI_Type_create_hindexed}. */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return oldType.derive(
        old -> old.hindexed(blockLengths, byteOffsets(blockLengths, displacements)));
  }

  /**
   * Makes a type of blocks of several types at displacements in bytes: {@code
   * MPI_Type_create_struct}.
   */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return MPI.BYTE.derive(
        unused ->
            io.gangway.Datatype.struct(
                blockLengths,
                byteOffsets(blockLengths, displacements),
                Arrays.stream(types)
                    .limit(blockLengths.length)
                    .map(Datatype::live)
                    .toArray(io.gangway.Datatype[]::new)));
  }

  /**
   * Makes a type with another lower bound and extent, both in bytes: {@code
   * MPI_Type_create_resized}.
   */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    return oldType.derive(old -> old.resized(lb, extent));
  }

  /** Names the type: {@code MPI_Type_set_name}. */
  public void setName(String name) throws MPIException {
    Guard.WORLD.run(() -> live().setName(Codes.objectName(name)));
  }

  /** Returns the type's name: {@code MPI_Type_get_name}. */
  public String getName() throws MPIException {
    return checked().name();
  }

  /** Makes a key for attributes of datatypes: {@code MPI_Type_create_keyval}. */
  public static int createKeyval() throws MPIException {
    return AttributeTable.Kind.DATATYPE.createKey();
  }

  /** Frees a key: {@code MPI_Type_free_keyval}. */
  public static void freeKeyval(int keyval) throws MPIException {
    AttributeTable.Kind.DATATYPE.freeKey(keyval);
  }

  /** Stores a copy of a serialisable value: {@code MPI_Type_set_attr}. */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    attributes.set(keyval, value);
  }

  /** Returns a copy of an attribute's value, or null: {@code MPI_Type_get_attr}. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return attributes.get(keyval);
  }

  /** Removes an attribute: {@code MPI_Type_delete_attr}. */
  public void deleteAttr(int keyval) throws MPIException {
    attributes.delete(keyval);
  }

  io.gangway.Datatype live() {
    if (type == null) {
      throw Guard.isNull(ErrorClass.TYPE, "The datatype");
    }
    return type;
  }

  int inElements(long bytes) {
    return Codes.narrow(bytes / element.bytes);
  }

  private io.gangway.Datatype checked() throws MPIException {
    return Guard.WORLD.get(this::live);
  }

  private Datatype derive(Function<io.gangway.Datatype, io.gangway.Datatype> how)
      throws MPIException {
    return new Datatype(Guard.WORLD.get(() -> how.apply(live())), element);
  }

  /** The block lengths say how many blocks there are; other arrays may be longer. */
  private static int[] oneEach(int[] blockLengths, int[] values) {
    return Arrays.copyOf(values, Math.min(values.length, blockLengths.length));
  }

  private static long[] byteOffsets(int[] blockLengths, int[] values) {
    return Arrays.stream(oneEach(blockLengths, values)).asLongStream().toArray();
  }
}
