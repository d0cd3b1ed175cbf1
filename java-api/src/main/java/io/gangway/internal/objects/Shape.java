package io.gangway.internal.objects;

import static io.gangway.internal.objects.Pieces.named;
import static java.lang.invoke.MethodHandles.collectArguments;
import static java.lang.invoke.MethodHandles.constant;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodType.methodType;

import io.gangway.internal.types.ArrayKind;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * How the values of one class become bytes, and back: component after component, with no padding.
 * The method handles are put together from {@link Pieces}, and the compiler joins them into the
 * code that one would write by hand.
 *
 * @param description equal for two classes if they can stand in for each other
 * @param leastBytes the size of the smallest value
 * @param fixed whether all values have that size
 * @param sizer takes a value, and returns its bytes as a {@code long}
 * @param writer takes a buffer and a value, and moves the buffer's position on
 * @param reader takes a buffer, moves its position on, and returns a value
 */
record Shape(
    String description,
    long leastBytes,
    boolean fixed,
    MethodHandle sizer,
    MethodHandle writer,
    MethodHandle reader) {

  /** Says which class or value cannot travel. */
  static final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unfit(String reason) {
      super(reason);
    }
  }

  /** The shape of a class, whose handles take and return {@code Object}. */
  static Shape of(Class<?> type) {
    return of(type, type.getSimpleName(), List.of()).as(Object.class);
  }

  /** The name is the path to the value, for errors, and the outer records are those on the path. */
  private static Shape of(Class<?> type, String name, List<Class<?>> outer) {
    try {
      if (type.isPrimitive()) {
        return fixed(type.getName(), width(type), named(type + "To"), named(type + "From"));
      } else if (type == String.class) {
        return varying("String", named("sizeOfString"), named("stringTo"), named("stringFrom"));
      } else if (type.isEnum()) {
        return ofEnum(type).as(type);
      } else if (type.isArray()) {
        return ofArray(type.getComponentType(), name, outer).as(type);
      } else if (type.isRecord()) {
        return ofRecord(type, name, outer);
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new Unfit(name + " is out of reach; open its package to Gangway: " + e.getMessage());
    }
    String reason = "%s is a %s, and only primitives, strings, enums, records and arrays travel";
    throw new Unfit(reason.formatted(name, type.getTypeName()) + " without the object calls");
  }

  private static int width(Class<?> primitive) {
    return ArrayKind.ofType("Shape", primitive.arrayType()).elementBytes;
  }

  private static Shape fixed(String text, long bytes, MethodHandle writer, MethodHandle reader) {
    MethodHandle sizer = dropArguments(constant(long.class, bytes), 0, reader.type().returnType());
    return new Shape(text, bytes, true, sizer, writer, reader);
  }

  /** The shape of values that start with their length. */
  private static Shape varying(
      String text, MethodHandle sizer, MethodHandle writer, MethodHandle reader) {
    return new Shape(text, Integer.BYTES, false, sizer, writer, reader);
  }

  private static Shape ofEnum(Class<?> type) throws ReflectiveOperationException {
    Object[] constants = type.getEnumConstants();
    String names =
        Arrays.stream(constants)
            .map(each -> ((Enum<?>) each).name())
            .collect(Collectors.joining(",", type.getSimpleName() + "{", "}"));
    return fixed(
        names, Integer.BYTES, named("constantTo"), named("constantFrom").bindTo(constants));
  }

  private static Shape ofArray(Class<?> element, String name, List<Class<?>> outer)
      throws ReflectiveOperationException {
    if (element.isPrimitive()) {
      int width = width(element);
      return varying(
          element + "[]",
          named("sizeOfPrimitives", width),
          named("primitivesTo", width),
          named("primitivesFrom", element, width));
    }
    Shape each = of(element, name + "[]", outer).as(Object.class);
    String place = "an element of " + name;
    return varying(
        each.description + "[]",
        named("sizeOfAll", each, place),
        named("allTo", each, place),
        named("allFrom", each, element));
  }

  private static Shape ofRecord(Class<?> type, String name, List<Class<?>> outer)
      throws ReflectiveOperationException {
    RecordComponent[] components = type.getRecordComponents();
    if (outer.contains(type)) {
      throw new Unfit(name + " is a " + type.getSimpleName() + " again; use the object calls");
    } else if (components.length == 0) {
      throw new Unfit(name + " is a record with no components");
    }
    List<Class<?>> path = new ArrayList<>(outer);
    path.add(type);
    Constructor<?> canonical =
        type.getDeclaredConstructor(
            Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    canonical.setAccessible(true);
    MethodHandle construct = MethodHandles.lookup().unreflectConstructor(canonical);
    MethodHandle reader = dropArguments(construct, components.length, ByteBuffer.class);
    MethodHandle writer = MethodHandles.empty(methodType(void.class, ByteBuffer.class, type));
    MethodHandle sizer = MethodHandles.empty(methodType(long.class, type));
    MethodHandle sum = named("sum");
    String[] described = new String[components.length];
    long least = 0;
    boolean fixed = true;
    // What is folded in last runs first.
    for (int i = components.length - 1; i >= 0; i--) {
      String place = name + "." + components[i].getName();
      Shape part = of(components[i].getType(), place, path);
      MethodHandle getter = getter(type.getDeclaredField(components[i].getName()), place);
      reader = foldArguments(reader, i, part.reader);
      writer = foldArguments(writer, filterArguments(part.writer, 1, getter));
      MethodHandle size = filterReturnValue(getter, part.sizer);
      sizer = foldArguments(collectArguments(sum, 1, sizer), size);
      described[i] = part.description + " " + components[i].getName();
      least += part.leastBytes;
      fixed &= part.fixed;
    }
    String description = type.getSimpleName() + "(" + String.join(",", described) + ")";
    return new Shape(description, least, fixed, sizer, writer, reader);
  }

  /** Reads the field itself, since an accessor may copy or compute. It refuses null. */
  private static MethodHandle getter(Field field, String name) throws ReflectiveOperationException {
    field.setAccessible(true);
    MethodHandle getter = MethodHandles.lookup().unreflectGetter(field);
    Class<?> type = field.getType();
    if (type.isPrimitive()) {
      return getter;
    }
    return filterReturnValue(getter, named("present", name).asType(methodType(type, type)));
  }

  private Shape as(Class<?> type) {
    return new Shape(
        description,
        leastBytes,
        fixed,
        sizer.asType(methodType(long.class, type)),
        writer.asType(methodType(void.class, ByteBuffer.class, type)),
        reader.asType(methodType(type, ByteBuffer.class)));
  }
}
