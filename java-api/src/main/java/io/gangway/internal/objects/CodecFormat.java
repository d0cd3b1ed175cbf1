package io.gangway.internal.objects;

import io.gangway.Codec;
import io.gangway.ErrorClass;
import io.gangway.JavaSerialization;
import io.gangway.MpiException;
import io.gangway.Status;
import io.gangway.internal.communicators.CommHandle;
import io.gangway.internal.messages.MessageHandle;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Ranks;
import io.gangway.internal.types.ArrayKind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.lang.invoke.MethodType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a codec within its size limit, and explains its failures. */
public final class CodecFormat<T extends @Nullable Object> extends ValueFormat<T> {
  private static final int SMALL_BYTES = 4096;

  private final Codec codec;
  private final Class<?> type;

  public CodecFormat(String operation, Codec codec, Class<?> type) {
    super(operation, BYTES);
    this.codec = codec;
    this.type = type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
  }

  /** Packs for the communicator, and unpacks only objects of the given type. */
  public static <T extends @Nullable Object> CodecFormat<T> on(
      String operation, CommHandle comm, Class<?> type) {
    Codec codec = codecOf(comm);
    if (comm.connected && codec instanceof JavaSerialization java) {
      codec = java.acceptingOnly();
    }
    return new CodecFormat<>(operation, codec, type);
  }

  /** The codec of a communicator, which at first is the standard one. */
  public static Codec codecOf(CommHandle comm) {
    return Objects.requireNonNull(
        comm.codec.updateAndGet(set -> set != null ? set : JavaSerialization.standard()));
  }

  int maxBytes() {
    return codec.maxBytes();
  }

  /** Whether a thread can decode so many bytes and keep to a time-out. Other codecs may block. */
  boolean decodesQuickly(long bytes) {
    return bytes <= SMALL_BYTES && codec instanceof JavaSerialization;
  }

  /** Receives and decodes a claimed message, which is consumed whatever happens. */
  public @Nullable T receive(MessageHandle message) {
    int source = message.status().source();
    return source == Ranks.NO_RANK ? null : unpack(source, receiveBytes(message));
  }

  /** Like {@link #receive}, and leaves the object encoded. */
  public byte[] receiveBytes(MessageHandle message) {
    try {
      Status status = message.status();
      admit(status.source(), ArrayKind.BYTE, status.byteSize());
      ArrayKind.BYTE.length(operation, status.byteSize());
    } catch (RuntimeException | OutOfMemoryError e) {
      SizedReceives.discard(message);
      throw e;
    }
    return SizedReceives.array(operation, message, byte[].class);
  }

  @Override
  public byte[] pack(T value) {
    LimitedBytes out = new LimitedBytes(codec.maxBytes());
    Throwable failure = null;
    try {
      codec.encode(value, out);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      failure = e;
    }
    if (out.overflowed) {
      throw tooLarge("the " + describe(value));
    }
    if (failure != null) {
      throw failed("cannot encode the " + describe(value), failure);
    }
    return out.toArray();
  }

  @Override
  void admit(int source, ArrayKind kind, long bytes) {
    super.admit(source, kind, bytes);
    if (bytes > codec.maxBytes()) {
      throw tooLarge("the object of " + bytes + " bytes from rank " + source);
    }
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // T is the type, and null if the sender's was.
  public T unpack(int source, Object array) {
    Object value;
    try {
      value = codec.decode(new ByteArrayInputStream((byte[]) array));
    } catch (IOException
        | ClassNotFoundException
        | RuntimeException
        | LinkageError
        | StackOverflowError e) {
      throw failed("cannot decode the object from rank " + source, e);
    }
    if (value != null && !type.isInstance(value)) {
      String sent = describe(value) + ", not a " + type.getTypeName();
      throw Errors.refuse(operation, ErrorClass.TYPE, "rank " + source + " sent a " + sent);
    }
    return (T) value;
  }

  private static String describe(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    return value.getClass().isHidden() ? "lambda" : value.getClass().getTypeName();
  }

  private MpiException tooLarge(String what) {
    String reason = "%s passes the codec's limit of %s bytes; see JavaSerialization.withMaxBytes";
    return Errors.refuse(operation, ErrorClass.COUNT, reason.formatted(what, codec.maxBytes()));
  }

  private MpiException failed(String what, Throwable cause) {
    String why;
    if (cause instanceof NotSerializableException) {
      why = cause.getMessage() + " is not Serializable";
    } else if (cause instanceof StackOverflowError) {
      why =
          "it is nested too deeply for this thread's stack; see -Xss and JavaSerialization.withMaxDepth";
    } else {
      why = cause.toString();
    }
    return Errors.refuse(operation, ErrorClass.CONVERSION, what + ": " + why, cause);
  }
}
