package io.gangway.internal.objects;

import static java.io.ObjectStreamConstants.SC_EXTERNALIZABLE;
import static java.io.ObjectStreamConstants.SC_WRITE_METHOD;
import static java.io.ObjectStreamConstants.TC_ARRAY;
import static java.io.ObjectStreamConstants.TC_BLOCKDATA;
import static java.io.ObjectStreamConstants.TC_BLOCKDATALONG;
import static java.io.ObjectStreamConstants.TC_CLASS;
import static java.io.ObjectStreamConstants.TC_CLASSDESC;
import static java.io.ObjectStreamConstants.TC_ENDBLOCKDATA;
import static java.io.ObjectStreamConstants.TC_ENUM;
import static java.io.ObjectStreamConstants.TC_LONGSTRING;
import static java.io.ObjectStreamConstants.TC_NULL;
import static java.io.ObjectStreamConstants.TC_OBJECT;
import static java.io.ObjectStreamConstants.TC_PROXYCLASSDESC;
import static java.io.ObjectStreamConstants.TC_REFERENCE;
import static java.io.ObjectStreamConstants.TC_STRING;
import static java.io.ObjectStreamConstants.baseWireHandle;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.StreamCorruptedException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Serializes an object, unless a reader would find it nested too deeply. The JDK tells the depth
 * only to a reader's filter, and reading would run the objects' code. So this walks the bytes by
 * the grammar of the Java Object Serialization Specification, and counts as the reader does.
 */
public final class Nesting {
  private static final int HEADER_BYTES = 4;

  /** What a class descriptor says about the bytes of its instances. */
  private static final class Layout {
    int flags;
    int primitiveBytes;
    int objectFields;

    /** For an array of primitives the size of each, and else 0. */
    int elementBytes;

    @Nullable Layout parent;
  }

  /**
   * Notes where each {@code writeObject} method puts its fields, which the stream does not mark.
   */
  private static final class Writer extends ObjectOutputStream {
    final BitSet fieldStarts = new BitSet();
    private final LimitedBytes bytes;

    Writer(LimitedBytes bytes) throws IOException {
      super(bytes);
      this.bytes = bytes;
    }

    @Override
    public void defaultWriteObject() throws IOException {
      noteFields();
      super.defaultWriteObject();
    }

    @Override
    public void writeFields() throws IOException {
      noteFields();
      super.writeFields();
    }

    private void noteFields() throws IOException {
      drain();
      fieldStarts.set(bytes.size());
    }
  }

  private final ByteBuffer in;
  private final BitSet fieldStarts;
  private final int maxDepth;

  /** An entry for everything that can be referred to, which is null unless that is a class. */
  private final List<@Nullable Layout> handles = new ArrayList<>();

  private Nesting(ByteBuffer in, BitSet fieldStarts, int maxDepth) {
    this.in = in;
    this.fieldStarts = fieldStarts;
    this.maxDepth = maxDepth;
  }

  public static void write(@Nullable Object value, OutputStream out, int maxDepth)
      throws IOException {
    LimitedBytes own = out instanceof LimitedBytes given && given.size() == 0 ? given : null;
    LimitedBytes bytes = own != null ? own : new LimitedBytes(Integer.MAX_VALUE);
    Writer writer = new Writer(bytes);
    writer.writeObject(value);
    writer.flush();
    // Each level takes at least a byte.
    if (bytes.size() > maxDepth) {
      new Nesting(bytes.view().position(HEADER_BYTES), writer.fieldStarts, maxDepth).item(1);
    }
    if (own == null) {
      bytes.writeTo(out);
      out.flush();
    }
  }

  /** The reason for a refusal, at either end. */
  public static String tooDeep(int maxDepth) {
    return "objects are nested deeper than " + maxDepth + "; see JavaSerialization.withMaxDepth";
  }

  /** Passes over the next item, and returns its layout if it describes a class. */
  private @Nullable Layout item(int depth) throws IOException {
    byte code = in.get();
    switch (code) {
      case TC_NULL -> {}
      case TC_BLOCKDATA -> skip(Byte.toUnsignedInt(in.get()));
      case TC_BLOCKDATALONG -> skip(in.getInt());
      case TC_STRING, TC_LONGSTRING -> {
        skip(code == TC_STRING ? in.getChar() : in.getLong());
        handles.add(null);
      }
      case TC_REFERENCE -> {
        reach(depth);
        return handles.get(in.getInt() - baseWireHandle);
      }
      case TC_CLASSDESC, TC_PROXYCLASSDESC -> {
        reach(depth);
        return describe(code == TC_PROXYCLASSDESC, depth);
      }
      case TC_CLASS, TC_ENUM, TC_ARRAY, TC_OBJECT -> instance(code, depth);
      default -> throw corrupt();
    }
    return null;
  }

  private void reach(int depth) throws InvalidObjectException {
    if (depth > maxDepth) {
      throw new InvalidObjectException(tooDeep(maxDepth));
    }
  }

  private Layout describe(boolean proxy, int depth) throws IOException {
    Layout layout = new Layout();
    handles.add(layout);
    if (proxy) {
      for (int interfaces = in.getInt(); interfaces > 0; interfaces--) {
        skip(in.getChar());
      }
    } else {
      int name = in.position() + Character.BYTES;
      skip(in.getChar() + Long.BYTES);
      layout.elementBytes = in.get(name) == '[' ? width(in.get(name + 1)) : 0;
      layout.flags = in.get();
      for (int fields = in.getChar(); fields > 0; fields--) {
        int width = width(in.get());
        skip(in.getChar());
        layout.primitiveBytes += width;
        if (width == 0) {
          layout.objectFields++;
          item(depth);
        }
      }
    }
    // Nothing annotates a class, so only the end mark is there.
    skip(1);
    layout.parent = item(depth + 1);
    return layout;
  }

  private void instance(byte code, int depth) throws IOException {
    Layout layout = item(depth);
    if (layout == null) {
      throw corrupt();
    }
    handles.add(null);
    if (code == TC_ENUM) {
      item(depth);
    } else if (code == TC_ARRAY && layout.elementBytes > 0) {
      skip((long) in.getInt() * layout.elementBytes);
    } else if (code == TC_ARRAY) {
      items(in.getInt(), depth + 1);
    } else if (code == TC_OBJECT) {
      contents(layout, depth + 1);
    }
  }

  private void contents(Layout layout, int depth) throws IOException {
    boolean external = (layout.flags & SC_EXTERNALIZABLE) != 0;
    if (layout.parent != null && !external) {
      contents(layout.parent, depth);
    }
    if (!external && (layout.flags & SC_WRITE_METHOD) == 0) {
      skip(layout.primitiveBytes);
      items(layout.objectFields, depth);
      return;
    }
    while (true) {
      if (fieldStarts.get(in.position())) {
        skip(layout.primitiveBytes);
      }
      if (in.get(in.position()) == TC_ENDBLOCKDATA) {
        skip(1);
        return;
      }
      item(depth);
    }
  }

  private void items(int count, int depth) throws IOException {
    for (int i = 0; i < count; i++) {
      item(depth);
    }
  }

  private void skip(long bytes) {
    in.position(Math.toIntExact(in.position() + bytes));
  }

  /** The bytes of a primitive with this type code, or 0 for an object. */
  private static int width(byte typeCode) {
    return switch (typeCode) {
      case 'B', 'Z' -> 1;
      case 'C', 'S' -> 2;
      case 'I', 'F' -> 4;
      case 'J', 'D' -> 8;
      default -> 0;
    };
  }

  private static StreamCorruptedException corrupt() {
    return new StreamCorruptedException("a writeObject method has left an unreadable stream");
  }
}
