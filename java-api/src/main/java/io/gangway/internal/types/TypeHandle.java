package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.bridge.Constants;
import io.gangway.bridge.DatatypeCalls;
import io.gangway.internal.core.Handle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A datatype, with the map of the bytes that it covers. */
public final class TypeHandle extends Handle implements AutoCloseable {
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

  private static final Map<String, TypeHandle> PREDEFINED = new HashMap<>();

  public static final TypeHandle BYTE = basic("MPI_BYTE", Category.UNTYPED, 1, 1);
  public static final TypeHandle PACKED = basic("MPI_PACKED", Category.PACKED, 1, 1);
  public static final TypeHandle BOOLEAN = basic("MPI_C_BOOL", Category.BOOLEAN, 1, 1);
  public static final TypeHandle INT8 = basic("MPI_INT8_T", Category.INTEGER, 1, 1);
  public static final TypeHandle CHAR = basic("MPI_UINT16_T", Category.INTEGER, 2, 2);
  public static final TypeHandle SHORT = basic("MPI_INT16_T", Category.INTEGER, 2, 2);
  public static final TypeHandle INT = basic("MPI_INT32_T", Category.INTEGER, 4, 4);
  public static final TypeHandle LONG = basic("MPI_INT64_T", Category.INTEGER, 8, 8);
  public static final TypeHandle UINT8 = basic("MPI_UINT8_T", Category.INTEGER, 1, 1);
  public static final TypeHandle UINT32 = basic("MPI_UINT32_T", Category.INTEGER, 4, 4);
  public static final TypeHandle UINT64 = basic("MPI_UINT64_T", Category.INTEGER, 8, 8);
  public static final TypeHandle FLOAT = basic("MPI_FLOAT", Category.FLOATING, 4, 4);
  public static final TypeHandle DOUBLE = basic("MPI_DOUBLE", Category.FLOATING, 8, 8);
  public static final TypeHandle FLOAT_COMPLEX =
      basic("MPI_C_FLOAT_COMPLEX", Category.COMPLEX, 8, 4);
  public static final TypeHandle DOUBLE_COMPLEX =
      basic("MPI_C_DOUBLE_COMPLEX", Category.COMPLEX, 16, 8);
  public static final TypeHandle SHORT_INT = pair("MPI_SHORT_INT", SHORT);
  public static final TypeHandle INT_INT = pair("MPI_2INT", INT);
  public static final TypeHandle LONG_INT = pair("MPI_LONG_INT", LONG);
  public static final TypeHandle FLOAT_INT = pair("MPI_FLOAT_INT", FLOAT);
  public static final TypeHandle DOUBLE_INT = pair("MPI_DOUBLE_INT", DOUBLE);

  public final Category category;
  public final TypeMap map;

  /** The one predefined type that this is made of, or null if there are several or none. */
  public final @Nullable TypeHandle element;

  /** Whether reductions of this type are known to need nothing but the library's own call. */
  public boolean reducesPlainly;

  /** Its category's bit, if it is predefined, has no gaps and always reduces plainly, or else 0. */
  final int plainCategory;

  public final TypeRecipe contents;

  /** Empty for a derived type that has been given none. */
  public volatile String name;

  /** The one object that stands for this in the API, once it has been needed. */
  public volatile @Nullable Object facade;

  /** Makes and lists a predefined type. */
  private TypeHandle(String name, Category category, TypeMap map) {
    super(ErrorClass.TYPE);
    this.name = name;
    this.category = category;
    this.map = map;
    this.element = this;
    this.contents = TypeRecipe.NAMED;
    this.reducesPlainly = category != Category.INTEGER || (map.size > 2 && !name.contains("UINT"));
    this.plainCategory = reducesPlainly && map.gapless ? 1 << category.ordinal() : 0;
    PREDEFINED.put(name, this);
  }

  /** Wraps a committed derived type. */
  TypeHandle(long handle, TypeMap map, TypeRecipe contents, @Nullable TypeHandle element) {
    super(ErrorClass.TYPE);
    this.handle = handle;
    this.name = "";
    this.category = Category.DERIVED;
    this.map = map;
    this.element = element;
    this.contents = contents;
    this.plainCategory = 0;
  }

  private static TypeHandle basic(String name, Category category, int bytes, int partBytes) {
    return new TypeHandle(name, category, new TypeMap(name, bytes, partBytes));
  }

  private static TypeHandle pair(String name, TypeHandle value) {
    long location = Math.max(value.size(), Integer.BYTES);
    List<TypeMap.Part> parts = List.of(value.map.run(0, 1), INT.map.run(location, 1));
    return new TypeHandle(name, Category.PAIR, new TypeMap(parts, 0, 2 * location));
  }

  /** Gives the predefined types the loaded library's handles. */
  public static void bind() {
    for (Map.Entry<String, TypeHandle> entry : PREDEFINED.entrySet()) {
      entry.getValue().handle = Constants.value(entry.getKey());
    }
  }

  static Optional<TypeHandle> predefined(long handle) {
    return PREDEFINED.values().stream().filter(type -> type.handle == handle).findFirst();
  }

  public long size() {
    return map.size;
  }

  public long extent() {
    return map.extent;
  }

  public long lowerBound() {
    return map.lowerBound;
  }

  public boolean isPredefined() {
    return category != Category.DERIVED;
  }

  /** Whether these are plain or packed bytes, which match items of any type. */
  public boolean isUntyped() {
    return category == Category.UNTYPED || category == Category.PACKED;
  }

  @Override
  public void close() {
    closeHandle("MPI_Type_free");
  }

  @Override
  public int freeHandle() {
    DerivedTypes.OPEN.remove(this);
    return DatatypeCalls.free(handle);
  }

  @Override
  public String toString() {
    return name.isEmpty() ? contents.describe(element) : name;
  }
}
