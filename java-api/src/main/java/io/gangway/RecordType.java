package io.gangway;

import io.gangway.bridge.MemoryCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.ArenaHold;
import io.gangway.internal.memory.ArrayMemory;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.types.LibraryMemory;
import io.gangway.internal.types.OpHandle;
import io.gangway.internal.types.RecordLayout;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A record of primitives, and of other such records, laid out as C lays out the same {@code
 * struct}. Records are immutable, so a message holds copies of them:
 *
 * <pre>{@code
 * record Particle(int id, double mass) {}
 * RecordType<Particle> particles = RecordType.of(Particle.class);
 *
 * world.send(particles.copyOf(mine), next, TAG);
 * Data room = particles.allocate(100);
 * Status status = world.receive(room, previous, TAG);
 * Particle[] theirs = particles.toArray(room.slice(0, status.count()));
 * }</pre>
 *
 * @param <R> the record's class
 */
public final class RecordType<R extends Record> {
  private static final ClassValue<RecordType<?>> ALL =
      new ClassValue<>() {
        @Override
        protected RecordType<?> computeValue(Class<?> type) {
          return new RecordType<>(type.asSubclass(Record.class));
        }
      };

  private final Class<R> type;
  private final RecordLayout layout;
  private volatile @Nullable Datatype datatype;

  private RecordType(Class<R> type) {
    this.type = type;
    this.layout = RecordLayout.of(type);
  }

  /** The type for a record class. This does not need MPI, so it suits a constant. */
  @SuppressWarnings("unchecked") // Each entry was made for its class.
  public static <R extends Record> RecordType<R> of(Class<R> type) {
    return (RecordType<R>) ALL.get(type);
  }

  /** The datatype of one record ({@code MPI_Type_create_struct}). It needs no closing. */
  public Datatype datatype() {
    try (Call unused = Call.open("MPI_Type_create_struct")) {
      Datatype made = datatype;
      if (made == null || made.type.isClosed()) {
        made = Datatype.of(layout.makeDatatype());
        datatype = made;
      }
      return made;
    }
  }

  /** The bytes from one record to the next: C's {@code sizeof}. */
  public int extent() {
    return layout.size;
  }

  /** Where a component starts in the record: C's {@code offsetof}. */
  public int offsetOf(String component) {
    return layout.offsetOf(component);
  }

  /** New native memory for this many records, whose components are all zero. */
  public Data allocate(long count) {
    return Data.allocate(datatype(), count);
  }

  /** New native memory that holds copies of the records. */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only read.
  public final Data copyOf(R... records) {
    return copyOf(List.of(records));
  }

  /** New native memory that holds copies of the records. */
  public Data copyOf(List<R> records) {
    List<R> fixed = List.copyOf(records);
    Data data = allocate(fixed.size());
    visit(data, 0, fixed.size(), (buffer, at, i) -> layout.write(buffer, at, fixed.get(i)));
    return data;
  }

  /** The record at an index of data of this type. */
  public R get(Data data, long index) {
    return read(data, index, 1)[0];
  }

  /** Replaces the record at an index of data of this type. */
  public void set(Data data, long index, R record) {
    data.span.requireWritable("RecordType");
    visit(data, index, 1, (buffer, at, i) -> layout.write(buffer, at, type.cast(record)));
  }

  /** All records in data of this type. */
  public R[] toArray(Data data) {
    if (data.count() > Integer.MAX_VALUE) {
      throw new MpiException("RecordType", ErrorClass.COUNT, data + " is too long for an array");
    }
    return read(data, 0, (int) data.count());
  }

  /**
   * A reduction of these records, like {@link Op#of}. The function's first operand comes from the
   * lower ranks.
   */
  public Op reduction(BinaryOperator<R> function) {
    Objects.requireNonNull(function, "function");
    OpHandle.ItemReducer each =
        (in, out, at) -> layout.write(out, at, function.apply(read(in, at), read(out, at)));
    String name = "a Java reduction of " + type.getSimpleName();
    return new Op(OpHandle.ofItems(name, this::describes, each));
  }

  private boolean describes(TypeHandle other) {
    return other.facade != null && other.facade.equals(datatype);
  }

  private R read(ByteBuffer buffer, int at) {
    return type.cast(layout.read(buffer, at));
  }

  private R[] read(Data data, long start, int count) {
    @SuppressWarnings("unchecked") // The array's component type is R.
    R[] records = (R[]) Array.newInstance(type, count);
    visit(data, start, count, (buffer, at, i) -> records[i] = read(buffer, at));
    return records;
  }

  private interface Visitor {
    void visit(ByteBuffer buffer, int offset, int index);
  }

  private void visit(Data data, long start, int count, Visitor visitor) {
    if (!describes(data.span.type)) {
      String reason = data + " does not hold " + type.getSimpleName() + " records";
      throw new MpiException("RecordType", ErrorClass.TYPE, reason);
    }
    Span chosen = data.span.slice(start, count);
    int most = Integer.MAX_VALUE / layout.size;
    ArenaHold hold = chosen.hold();
    try {
      for (long done = 0; done < count; done += most) {
        Span piece = chosen.slice(done, Math.min(most, count - done));
        ByteBuffer buffer = view(piece).order(ByteOrder.nativeOrder());
        for (int i = 0; i < piece.count; i++) {
          visitor.visit(buffer, i * layout.size, (int) done + i);
        }
      }
    } finally {
      ArenaHold.release(hold);
      Reference.reachabilityFence(data);
    }
  }

  /** A buffer that does not keep the memory alive, and so is cheaper than {@link Data#buffer}. */
  private static ByteBuffer view(Span data) {
    int bytes = (int) data.type.map.highest(data.count);
    if (data.memory instanceof NativeMemory memory) {
      LibraryMemory.requireOurs("RecordType", memory);
      return MemoryCalls.view(memory.address() + data.offset, bytes);
    }
    if (data.memory instanceof ArrayMemory && data.memory.owner() instanceof byte[] array) {
      return ByteBuffer.wrap(array, (int) data.offset, bytes).slice();
    }
    throw new MpiException(
        "RecordType", ErrorClass.BUFFER, "records must lie in native memory or in a byte[]");
  }
}
