package io.gangway.internal.objects;

import io.gangway.Codec;
import io.gangway.ErrorClass;
import io.gangway.JavaSerialization;
import io.gangway.MpiException;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.report.Errors;
import io.gangway.internal.types.ArrayKind;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.OutputStream;
import java.lang.invoke.MethodType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a codec within its size limit, and explains its failures. */
public final class CodecFormat<T extends @Nullable Object> implements ValueFormat<T> {
  private final Codec codec;
  private final Class<?> type;

  public CodecFormat(Codec codec, Class<?> type) {
    this.codec = codec;
    this.type = type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
  }

  /** Packs for the communicator, and unpacks only objects of the given type. */
  public static <T extends @Nullable Object> CodecFormat<T> on(CommHandle comm, Class<?> type) {
    Codec codec = codecOf(comm);
    return new CodecFormat<>(
        comm.connected && codec instanceof JavaSerialization java ? java.acceptingOnly() : codec,
        type);
  }

  @Override
  public byte[] pack(String operation, T value) {
    LimitedBytes out = new LimitedBytes(codec.maxBytes());
    Throwable failure = null;
    try {
      codec.encode(value, out);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      failure = e;
    }
    if (out.overflowed) {
      throw tooLarge(operation, "the " + describe(value));
    }
    if (failure != null) {
      throw failed(operation, "cannot encode the " + describe(value), failure);
    }
    return out.bytes.toByteArray();
  }

  @Override
  public void admit(String operation, int source, ArrayKind kind, long bytes) {
    ValueFormat.requireKind(operation, source, kind, ArrayKind.BYTE);
    if (bytes > codec.maxBytes()) {
      throw tooLarge(operation, "the object of " + bytes + " bytes from rank " + source);
    }
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // T is the type, and null if the sender's was.
  public T unpack(String operation, int source, Object array) {
    Object value;
    try {
      value = codec.decode(new ByteArrayInputStream((byte[]) array));
    } catch (IOException
        | ClassNotFoundException
        | RuntimeException
        | LinkageError
        | StackOverflowError e) {
      throw failed(operation, "cannot decode the object from rank " + source, e);
    }
    if (value != null && !type.isInstance(value)) {
      throw Errors.refuse(
          operation,
          ErrorClass.TYPE,
          "rank " + source + " sent a " + describe(value) + ", not a " + type.getTypeName());
    }
    return (T) value;
  }

  private static String describe(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    return value.getClass().isHidden() ? "lambda" : value.getClass().getTypeName();
  }

  private MpiException tooLarge(String operation, String what) {
    return Errors.refuse(
        operation,
        ErrorClass.COUNT,
        what
            + " passes the codec's limit of "
            + codec.maxBytes()
            + " bytes; see JavaSerialization.withMaxBytes");
  }

  private static MpiException failed(String operation, String what, Throwable cause) {
    String why;
    if (cause instanceof NotSerializableException) {
      why = cause.getMessage() + " is not Serializable";
    } else if (cause instanceof StackOverflowError) {
      why = "it is nested too deeply for this thread's stack";
    } else {
      why = cause.toString();
    }
    MpiException failure = Errors.refuse(operation, ErrorClass.CONVERSION, what + ": " + why);
    failure.initCause(cause);
    return failure;
  }

  /** Stops a codec as soon as it passes the limit, and remembers that in case the codec goes on. */
  private static final class LimitedBytes extends OutputStream {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    boolean overflowed;
    private final int limit;

    LimitedBytes(int limit) {
      this.limit = Math.min(limit, ArrayKind.MAX_LENGTH);
    }

    @Override
    public void write(int value) throws IOException {
      requireRoom(1);
      bytes.write(value);
    }

    @Override
    public void write(byte[] values, int start, int length) throws IOException {
      requireRoom(length);
      bytes.write(values, start, length);
    }

    private void requireRoom(int length) throws IOException {
      if (length > limit - bytes.size()) {
        overflowed = true;
        throw new IOException("more than " + limit + " bytes");
      }
    }
  }

  /** The codec of a communicator, which at first is the standard one. */
  public static Codec codecOf(CommHandle comm) {
    Codec codec = comm.codec.get();
    if (codec == null) {
      codec = JavaSerialization.standard();
      return Objects.requireNonNullElse(comm.codec.compareAndExchange(null, codec), codec);
    }
    return codec;
  }
}
