package io.gangway.foreign;

import io.gangway.Datatype;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds the datatype of one memory layout, and closes the types that were only steps to it. */
final class LayoutTypes {
  private static final Map<Class<?>, Datatype> VALUES =
      Map.of(
          boolean.class, Datatype.BOOLEAN,
          byte.class, Datatype.INT8,
          char.class, Datatype.CHAR,
          short.class, Datatype.SHORT,
          int.class, Datatype.INT,
          long.class, Datatype.LONG,
          float.class, Datatype.FLOAT,
          double.class, Datatype.DOUBLE);

  private final List<Datatype> made = new ArrayList<>();

  private LayoutTypes() {}

  static Datatype of(MemoryLayout layout) {
    String name = layout.name().orElse("layout");
    if (isPadding(layout)) {
      throw refuse(name, "holds no value");
    }
    LayoutTypes builder = new LayoutTypes();
    try {
      Datatype type = builder.build(layout, name);
      builder.made.remove(type);
      return type;
    } finally {
      builder.made.forEach(Datatype::close);
    }
  }

  private Datatype build(MemoryLayout layout, String path) {
    if (layout instanceof ValueLayout value) {
      return value(value, path);
    } else if (layout instanceof SequenceLayout sequence) {
      return note(build(sequence.elementLayout(), path + "[]").contiguous(sequence.elementCount()));
    } else if (layout instanceof StructLayout struct) {
      return struct(struct, path);
    }
    throw refuse(path, "is a union, and MPI must know which member to send: describe that one");
  }

  private static Datatype value(ValueLayout value, String path) {
    Datatype type = VALUES.get(value.carrier());
    if (type == null) {
      throw refuse(path, "is an address, which means nothing to another rank: make it padding");
    }
    if (value.byteSize() > 1 && !value.order().equals(ByteOrder.nativeOrder())) {
      throw refuse(path, "is " + value.order() + ", so MPI would see other values");
    }
    return type;
  }

  private Datatype struct(StructLayout struct, String path) {
    List<MemoryLayout> members = struct.memberLayouts();
    int[] sent =
        IntStream.range(0, members.size()).filter(i -> !isPadding(members.get(i))).toArray();
    int[] lengths = new int[sent.length];
    long[] offsets = new long[sent.length];
    Datatype[] types = new Datatype[sent.length];
    for (int i = 0; i < sent.length; i++) {
      MemoryLayout member = members.get(sent[i]);
      lengths[i] = 1;
      offsets[i] = struct.byteOffset(MemoryLayout.PathElement.groupElement(sent[i]));
      types[i] = build(member, path + "." + member.name().orElse(String.valueOf(sent[i])));
    }
    return note(note(Datatype.struct(lengths, offsets, types)).resized(0, struct.byteSize()));
  }

  private static boolean isPadding(MemoryLayout layout) {
    if (layout instanceof SequenceLayout sequence) {
      return sequence.elementCount() == 0 || isPadding(sequence.elementLayout());
    } else if (layout instanceof StructLayout struct) {
      return struct.memberLayouts().stream().allMatch(LayoutTypes::isPadding);
    }
    return layout instanceof PaddingLayout;
  }

  private Datatype note(Datatype type) {
    made.add(type);
    return type;
  }

  private static MpiException refuse(String path, String reason) {
    return new MpiException("Segments.type", ErrorClass.TYPE, path + " " + reason);
  }
}
