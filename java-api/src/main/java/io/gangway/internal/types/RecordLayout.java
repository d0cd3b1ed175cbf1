package io.gangway.internal.types;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.internal.report.Errors;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Where C would put a record's components, and method handles that read and write them there. */
public final class RecordLayout {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  private record Leaf(int offset, TypeHandle type) {}

  /** The size with C's padding. */
  public final int size;

  private final Class<?> type;
  private final int alignment;
  private final List<Leaf> leaves = new ArrayList<>();
  private final Map<String, Integer> offsets = new LinkedHashMap<>();

  /** Takes a buffer and an offset, and returns an {@code Object}. */
  private final MethodHandle reader;

  /** Takes a buffer, an offset and an {@code Object}. */
  private final MethodHandle writer;

  public static RecordLayout of(Class<?> type) {
    try {
      return new RecordLayout(type, List.of());
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw refuse(type, "it is out of reach; open its package to Gangway: " + e.getMessage());
    }
  }

  private RecordLayout(Class<?> primitive) throws ReflectiveOperationException {
    TypeHandle element = ArrayKind.ofType("RecordType.of", primitive.arrayType()).element;
    type = primitive;
    size = (int) element.size();
    alignment = size;
    leaves.add(new Leaf(0, element));
    Class<?> stored = size == 1 ? byte.class : primitive;
    String name = stored.getName();
    String suffix =
        size == 1 ? "" : name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
    MethodHandle get = LOOKUP.unreflect(ByteBuffer.class.getMethod("get" + suffix, int.class));
    MethodHandle put =
        LOOKUP.unreflect(ByteBuffer.class.getMethod("put" + suffix, int.class, stored));
    // These casts turn a byte into a boolean and back.
    reader = MethodHandles.explicitCastArguments(get, get.type().changeReturnType(primitive));
    writer = MethodHandles.explicitCastArguments(put, writerType(primitive));
  }

  private RecordLayout(Class<?> record, List<Class<?>> outer) throws ReflectiveOperationException {
    RecordComponent[] components = record.getRecordComponents();
    if (components == null || components.length == 0 || outer.contains(record)) {
      throw refuse(record, outer.contains(record) ? "it contains itself" : "it has no components");
    }
    List<Class<?>> path = new ArrayList<>(outer);
    path.add(record);
    Constructor<?> canonical =
        record.getDeclaredConstructor(
            Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    canonical.setAccessible(true);
    // Folding in the readers, last first, supplies the arguments before these two.
    MethodHandle read =
        MethodHandles.dropArguments(
            LOOKUP.unreflectConstructor(canonical), components.length, ByteBuffer.class, int.class);
    MethodHandle write = MethodHandles.empty(writerType(record));
    List<MethodHandle> readers = new ArrayList<>();
    int end = 0;
    int widest = 1;
    for (RecordComponent component : components) {
      Class<?> kind = component.getType();
      if (!kind.isPrimitive() && !kind.isRecord()) {
        throw refuse(record, component + " is neither a primitive nor a record of primitives");
      }
      RecordLayout inner =
          kind.isPrimitive() ? new RecordLayout(kind) : new RecordLayout(kind, path);
      int offset = roundUp(end, inner.alignment);
      offsets.put(component.getName(), offset);
      inner.leaves.forEach(leaf -> leaves.add(new Leaf(offset + leaf.offset, leaf.type)));
      readers.add(shifted(inner.reader.asType(inner.reader.type().changeReturnType(kind)), offset));
      Field field = record.getDeclaredField(component.getName());
      field.setAccessible(true);
      MethodHandle put = shifted(inner.writer.asType(writerType(kind)), offset);
      write =
          MethodHandles.foldArguments(
              write, MethodHandles.filterArguments(put, 2, LOOKUP.unreflectGetter(field)));
      end = offset + inner.size;
      widest = Math.max(widest, inner.alignment);
    }
    for (int i = components.length - 1; i >= 0; i--) {
      read = MethodHandles.foldArguments(read, i, readers.get(i));
    }
    type = record;
    size = roundUp(end, widest);
    alignment = widest;
    reader = read.asType(read.type().changeReturnType(Object.class));
    writer = write.asType(writerType(Object.class));
  }

  private static MethodType writerType(Class<?> value) {
    return MethodType.methodType(void.class, ByteBuffer.class, int.class, value);
  }

  private static MethodHandle shifted(MethodHandle access, int offset)
      throws ReflectiveOperationException {
    MethodHandle sum = LOOKUP.unreflect(Integer.class.getMethod("sum", int.class, int.class));
    return MethodHandles.filterArguments(access, 1, MethodHandles.insertArguments(sum, 0, offset));
  }

  private static int roundUp(int offset, int alignment) {
    return (offset + alignment - 1) & -alignment;
  }

  private static MpiException refuse(Class<?> type, String reason) {
    return Errors.refuse(
        "RecordType.of", ErrorClass.TYPE, type.getName() + " cannot be a datatype: " + reason);
  }

  public int offsetOf(String component) {
    Integer offset = offsets.get(component);
    if (offset == null) {
      throw Errors.refuse(
          "RecordType.offsetOf",
          ErrorClass.ARGUMENT,
          type.getSimpleName() + " has no component " + component + ", only " + offsets.keySet());
    }
    return offset;
  }

  public TypeHandle makeDatatype() {
    int[] ones = leaves.stream().mapToInt(leaf -> 1).toArray();
    long[] places = leaves.stream().mapToLong(Leaf::offset).toArray();
    List<TypeHandle> types = leaves.stream().map(Leaf::type).toList();
    try (TypeHandle struct = DerivedTypes.struct(ones, places, types)) {
      TypeHandle padded = DerivedTypes.resized(struct, 0, size);
      // Only Java gets this name, which may be too long for the library.
      padded.name = type.getSimpleName();
      return padded;
    }
  }

  public Object read(ByteBuffer buffer, int offset) {
    try {
      return (Object) reader.invokeExact(buffer, offset);
    } catch (Throwable e) {
      throw Errors.unchecked(e);
    }
  }

  public void write(ByteBuffer buffer, int offset, Object record) {
    try {
      writer.invokeExact(buffer, offset, record);
    } catch (Throwable e) {
      throw Errors.unchecked(e);
    }
  }
}
