package io.gangway;

import io.gangway.internal.objects.Nesting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The default codec: Java serialization behind a filter and limits. Immutable.
 *
 * <pre>{@code
 * world.setCodec(JavaSerialization.standard().acceptingOnly(Particle.class).withMaxBytes(1 << 20));
 * }</pre>
 *
 * <p>On a communicator that came through a port or socket, it always acts as after {@link
 * #acceptingOnly}. The JVM's own filter ({@code jdk.serialFilter}) applies as well.
 */
public final class JavaSerialization implements Codec {
  /** The deepest nesting of objects that {@link #standard} accepts. */
  public static final int DEFAULT_MAX_DEPTH = 256;

  /** Values that run no code when read, and the element types of the collections' inner arrays. */
  private static final Set<Class<?>> HARMLESS =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Number.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          Enum.class,
          Object.class,
          Map.Entry.class);

  /** A hash table has at most this many slots for each byte of its entries, and a few to start. */
  private static final int SLOTS_PER_BYTE = 8;

  private final ClassLoader loader;
  private final int maxBytes;
  private final int maxDepth;
  private final @Nullable ObjectInputFilter filter;

  /** The classes accepted without the filter's consent, or null for all that it does not reject. */
  private final @Nullable Set<Class<?>> listed;

  private JavaSerialization(
      ClassLoader loader,
      int maxBytes,
      int maxDepth,
      @Nullable ObjectInputFilter filter,
      @Nullable Set<Class<?>> listed) {
    this.loader = loader;
    this.maxBytes = maxBytes;
    this.maxDepth = maxDepth;
    this.filter = filter;
    this.listed = listed;
  }

  /** Accepts every class that the calling code can see, within the default limits. */
  public static JavaSerialization standard() {
    return new JavaSerialization(callersLoader(), DEFAULT_MAX_BYTES, DEFAULT_MAX_DEPTH, null, null);
  }

  /** A program that {@code java} runs from source has a loader below Gangway's. */
  private static ClassLoader callersLoader() {
    ClassLoader own = JavaSerialization.class.getClassLoader();
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getDeclaringClass)
                    .filter(type -> type.getClassLoader() != null)
                    .map(Class::getClassLoader)
                    .filter(other -> !other.equals(own))
                    .findFirst())
        .orElse(own);
  }

  /** A copy that sends and receives objects of up to this size, once encoded. */
  public JavaSerialization withMaxBytes(int bytes) {
    return new JavaSerialization(loader, positive("withMaxBytes", bytes), maxDepth, filter, listed);
  }

  /** A copy that sends and receives objects nested up to this depth. */
  public JavaSerialization withMaxDepth(int depth) {
    return new JavaSerialization(loader, maxBytes, positive("withMaxDepth", depth), filter, listed);
  }

  /**
   * A copy with this filter in place of any earlier one. What the filter rejects is refused, and
   * what it allows counts as listed. The limits still hold.
   */
  public JavaSerialization withFilter(ObjectInputFilter classes) {
    return new JavaSerialization(
        loader, maxBytes, maxDepth, Objects.requireNonNull(classes), listed);
  }

  /**
   * A copy that accepts only listed classes: these and their superclasses, those listed earlier,
   * strings, primitives and their boxes, and arrays of all of them.
   */
  public JavaSerialization acceptingOnly(Class<?>... classes) {
    Set<Class<?>> all = new HashSet<>(listed == null ? HARMLESS : listed);
    for (Class<?> given : classes) {
      for (Class<?> type = element(given); type != null; type = type.getSuperclass()) {
        all.add(type);
      }
    }
    return new JavaSerialization(loader, maxBytes, maxDepth, filter, all);
  }

  @Override
  public int maxBytes() {
    return maxBytes;
  }

  @Override
  public void encode(@Nullable Object value, OutputStream out) throws IOException {
    Nesting.write(value, out, maxDepth);
  }

  @Override
  @SuppressWarnings("BanSerializableRead") // The reader is behind its filter.
  public @Nullable Object decode(InputStream in) throws IOException, ClassNotFoundException {
    // A stream that unpacks cannot tell its size, so another codec's is read to its end first.
    InputStream whole =
        in instanceof ByteArrayInputStream ? in : new ByteArrayInputStream(in.readNBytes(maxBytes));
    Reader reader = new Reader(whole, whole.available());
    try {
      return reader.readObject();
    } catch (InvalidClassException e) {
      // The JDK says only that some filter rejected something.
      throw reader.refusal == null ? e : new InvalidClassException(reader.refusal);
    }
  }

  private static int positive(String method, int limit) {
    if (limit <= 0) {
      String reason = "the limit must be positive, not " + limit;
      throw new MpiException("JavaSerialization." + method, ErrorClass.ARGUMENT, reason);
    }
    return limit;
  }

  private static Class<?> element(Class<?> type) {
    return type.isArray() ? element(type.getComponentType()) : type;
  }

  private final class Reader extends ObjectInputStream {
    private final @Nullable ObjectInputFilter jvmFilter = getObjectInputFilter();
    private final long messageBytes;
    private @Nullable String refusal;

    Reader(InputStream message, long messageBytes) throws IOException {
      super(message);
      this.messageBytes = messageBytes;
      setObjectInputFilter(this::check);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      try {
        return Class.forName(description.getName(), false, loader);
      } catch (ClassNotFoundException e) {
        // This also knows the primitive types.
        return super.resolveClass(description);
      }
    }

    private ObjectInputFilter.Status check(ObjectInputFilter.FilterInfo next) {
      refusal = refusal != null ? refusal : objection(next);
      return refusal == null ? ObjectInputFilter.Status.ALLOWED : ObjectInputFilter.Status.REJECTED;
    }

    private @Nullable String objection(ObjectInputFilter.FilterInfo next) {
      if (next.depth() > maxDepth) {
        return Nesting.tooDeep(maxDepth);
      }
      Class<?> type = next.serialClass();
      // An array is allocated before it is read. Only nCopies may rightly outgrow its message.
      long longest = listed == null ? maxBytes : SLOTS_PER_BYTE * messageBytes;
      if (next.arrayLength() > (type != null && holdsPrimitives(type) ? messageBytes : longest)) {
        return "a message of " + messageBytes + " bytes claims an array of " + next.arrayLength();
      }
      String what = type == null ? "the object" : type.getTypeName();
      if (jvmFilter != null && rejects(jvmFilter.checkInput(next))) {
        return "the JVM's filter (jdk.serialFilter) rejects " + what;
      }
      ObjectInputFilter.Status verdict =
          filter == null ? ObjectInputFilter.Status.UNDECIDED : filter.checkInput(next);
      if (rejects(verdict)) {
        return "the codec's filter rejects " + what;
      }
      return type == null || verdict == ObjectInputFilter.Status.ALLOWED || isListed(element(type))
          ? null
          : what + " is not a listed class; see JavaSerialization.acceptingOnly";
    }

    private boolean isListed(Class<?> type) {
      return listed == null || type.isPrimitive() || listed.contains(type);
    }

    private static boolean holdsPrimitives(Class<?> type) {
      return type.isArray() && type.getComponentType().isPrimitive();
    }

    private static boolean rejects(ObjectInputFilter.@Nullable Status verdict) {
      return verdict == null || verdict == ObjectInputFilter.Status.REJECTED;
    }
  }
}
