package io.gangway.internal.tools;

import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Handle;
import io.gangway.internal.memory.Block;
import io.gangway.internal.quirks.Vendor;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.Values;
import io.gangway.internal.tuning.Suggestions;
import io.gangway.tuning.Binding;
import io.gangway.tuning.ValueType;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the shim answered to one MPI_T query: a copy of a {@code gw_reply}. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes the numbers.
public record Reply(Lifetime tuning, int index, String name, String description, long... numbers) {
  private static final int NUMBERS = 64;
  private static final int NAME_AT = NUMBERS * Long.BYTES;
  private static final int DESCRIPTION_AT = NAME_AT + 1024;
  private static final int BYTES = DESCRIPTION_AT + 16384;

  private static final Map<ErrorClass, Binding> KINDS =
      Map.of(
          ErrorClass.COMMUNICATOR, Binding.COMMUNICATOR,
          ErrorClass.TYPE, Binding.DATATYPE,
          ErrorClass.FILE, Binding.FILE,
          ErrorClass.GROUP, Binding.GROUP,
          ErrorClass.OP, Binding.OPERATION,
          ErrorClass.REQUEST, Binding.REQUEST,
          ErrorClass.WINDOW, Binding.WINDOW);

  /** Each is read once, since Open MPI leaks a copy of every item's name. Guarded by the gate. */
  private static final Map<String, Map<String, Long>> ENUMERATIONS = new HashMap<>();

  /** A query about the thing at an index. */
  public interface Query {
    int ask(int index, long reply);
  }

  /** Runs a query. It fails for an index that the library has withdrawn. */
  public static Optional<Reply> to(Lifetime tuning, int index, Query query) {
    try (Call call = Call.openAnytime("MPI_T")) {
      Block block = call.reserve(BYTES);
      if (query.ask(index, block.address()) != 0) {
        return Optional.empty();
      }
      String name = Errors.textOf(block.bytes.slice(NAME_AT, DESCRIPTION_AT - NAME_AT));
      String description = Errors.textOf(block.bytes.slice(DESCRIPTION_AT, BYTES - DESCRIPTION_AT));
      return Optional.of(new Reply(tuning, index, name, description, block.asLongs(NUMBERS)));
    }
  }

  /** Returns the number that a query stores, or 0 if it fails. */
  public static int count(LongToIntFunction query) {
    try (Call call = Call.openAnytime("MPI_T")) {
      Block count = call.out();
      return query.applyAsInt(count.address()) == 0 ? count.asInt() : 0;
    }
  }

  /** Returns the replies about those of the indices that exist. */
  public static Stream<Reply> all(Lifetime tuning, IntStream indices, Query query) {
    return indices.mapToObj(index -> to(tuning, index, query)).flatMap(Optional::stream);
  }

  /** Returns the replies about all things of one kind. */
  public static Stream<Reply> all(Lifetime tuning, LongToIntFunction count, Query query) {
    return all(tuning, IntStream.range(0, count(count)), query);
  }

  /** The error for a name that is not among the known ones. */
  public static MpiException unknown(String kind, String name, List<String> known) {
    String lack = Vendor.load() + " has no " + kind + " '" + name + "'.";
    return Errors.refuse("Tuning", ErrorClass.ARGUMENT, lack + Suggestions.didYouMean(name, known));
  }

  /** Returns the constant that the number at a position stands for. */
  public <E> E constant(int position, E[] constants) {
    return constants[(int) numbers[position]];
  }

  public Binding binding() {
    return constant(1, Binding.values());
  }

  public ValueType type() {
    return constant(3, ValueType.values());
  }

  /** Returns the items of the enumeration that the reply names, in the library's order. */
  public Map<String, Long> enumeration() {
    long handle = numbers[2];
    if (handle == 0) {
      return Map.of();
    }
    try (Call unused = Call.openAnytime("MPI_T_enum_get_item")) {
      // The handle alone might be used again once its variable is withdrawn.
      return ENUMERATIONS.computeIfAbsent(name + " " + handle, key -> items(handle));
    }
  }

  private Map<String, Long> items(long handle) {
    Map<String, Long> items = new LinkedHashMap<>();
    Query query = (i, item) -> ToolCalls.enumerationItem(handle, i, item);
    all(tuning, size -> ToolCalls.enumerationSize(handle, size), query)
        .forEach(item -> items.put(item.name, item.numbers[0]));
    return Collections.unmodifiableMap(items);
  }

  /** Checks an object against the binding, and returns the address of its handle, or 0. */
  public long objectAddress(Call call, @Nullable Object object) {
    Handle handle =
        object != null && Values.maker().unwrap(object) instanceof Handle own ? own : null;
    Binding given =
        object == null ? Binding.NONE : handle == null ? null : KINDS.get(handle.errorClass);
    if (given != binding()) {
      String kind = binding().name().toLowerCase(Locale.ROOT).replace('_', ' ');
      String owner = binding() == Binding.NONE ? "the whole process" : "one " + kind;
      String offered = object == null ? "no object was given" : "was given " + object;
      throw call.refuse(ErrorClass.ARGUMENT, name + " belongs to " + owner + ", but " + offered);
    }
    if (handle == null) {
      return 0;
    }
    // This refuses once MPI has finished, when every handle is stale.
    Call.open(call.operation()).close();
    // The machine is little-endian, so a 4-byte handle is at the same address.
    return call.longs(handle.live(call));
  }
}
