package mpi;

import io.gangway.mpj.Element;
import io.gangway.mpj.Layout;

/** Which of an array's elements make an item. All its measures count elements. */
public abstract class Datatype {
  /** MPJ Express's number for the type of the elements. */
  public int baseType;

  final Layout layout;

  /** A type of no elements. */
  public Datatype() {
    this(Layout.of(Element.NONE));
  }

  @SuppressWarnings("EnumOrdinal") // The elements are in the order of those numbers.
  Datatype(Layout layout) {
    this.layout = layout;
    baseType = layout.element == Element.NONE ? -1 : layout.element.ordinal();
  }

  /** So many items of another type, one after the other. */
  public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
    return new Contiguous(count, oldtype);
  }

  /** Equal blocks, whose stride counts items of the old type. */
  public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return new Vector(count, blocklength, stride, oldtype, true);
  }

  /** Equal blocks, whose stride counts elements. */
  public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return new Vector(count, blocklength, stride, oldtype, false);
  }

  /** Blocks whose displacements count items of the old type. */
  public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    return new Indexed(blocklengths, displacements, oldtype, true);
  }

  /** Blocks whose displacements count elements. */
  public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    return new Indexed(blocklengths, displacements, oldtype, false);
  }

  /** Blocks of different types, which must all have the same type of element. */
  public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return new Struct(blocklengths, displacements, types);
  }

  /** Returns {@link #baseType}. */
  public int getType() {
    return baseType;
  }

  /** The bytes in an item, or 0 for objects. */
  public int getByteSize() {
    return layout.size * layout.element.bytes;
  }

  /** The distance from one item to the next. */
  public int Extent() throws MPIException {
    return layout.extent();
  }

  /** The elements in an item. */
  public int Size() throws MPIException {
    return layout.size;
  }

  /** The lower bound. */
  public int Lb() throws MPIException {
    return layout.lower;
  }

  /** The upper bound. */
  public int Ub() throws MPIException {
    return layout.upper;
  }

  /** Does nothing, since a type can be used at once. */
  public void Commit() throws MPIException {}

  /** Does nothing, since this holds nothing of the library's. */
  public void free() {}

  /** Does nothing. Programs for mpiJava call it to free an object. */
  @Override
  @SuppressWarnings({"deprecation", "removal", "Finalize", "checkstyle:NoFinalizer"})
  public void finalize() throws MPIException {}
}
