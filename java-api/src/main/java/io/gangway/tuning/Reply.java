package io.gangway.tuning;

import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the shim answered to one MPI_T query: a copy of a {@code gw_reply}. */
final class Reply {
  private static final int NUMBERS = 64;
  private static final int NAME_AT = NUMBERS * Long.BYTES;
  private static final int DESCRIPTION_AT = NAME_AT + 1024;
  private static final int BYTES = DESCRIPTION_AT + 16384;

  // The header's names for each enum's constants, in order. The last constant is for the rest.
  private static final String VERBOSITIES =
      "USER_BASIC USER_DETAIL USER_ALL TUNER_BASIC TUNER_DETAIL TUNER_ALL"
          + " MPIDEV_BASIC MPIDEV_DETAIL MPIDEV_ALL";
  private static final String BINDINGS =
      "NO_OBJECT MPI_COMM MPI_DATATYPE MPI_ERRHANDLER MPI_FILE MPI_GROUP MPI_OP MPI_REQUEST"
          + " MPI_WIN MPI_MESSAGE MPI_INFO";
  private static final String SCOPES = "CONSTANT READONLY LOCAL GROUP GROUP_EQ ALL ALL_EQ";
  private static final String CLASSES =
      "STATE LEVEL SIZE PERCENTAGE HIGHWATERMARK LOWWATERMARK COUNTER AGGREGATE TIMER";

  /** Each is read once, since Open MPI leaks a copy of every item's name. Guarded by the gate. */
  private static final Map<String, Map<String, Long>> ENUMERATIONS = new HashMap<>();

  final Tuning tuning;
  final int index;
  final String name;
  final String description;
  private final long[] numbers;

  /** A query about the thing at an index. */
  interface Query {
    int ask(int index, long reply);
  }

  Reply(Tuning tuning, int index, String name, String description, long... numbers) {
    this.tuning = tuning;
    this.index = index;
    this.name = name;
    this.description = description;
    this.numbers = numbers;
  }

  /** Runs a query. It fails for an index that the library has withdrawn. */
  static Optional<Reply> to(Tuning tuning, int index, Query query) {
    try (Call call = Call.openAnytime("MPI_T")) {
      Block block = call.reserve(BYTES);
      if (query.ask(index, block.address()) != 0) {
        return Optional.empty();
      }
      String name = Errors.textOf(block.bytes().slice(NAME_AT, DESCRIPTION_AT - NAME_AT));
      String description =
          Errors.textOf(block.bytes().slice(DESCRIPTION_AT, BYTES - DESCRIPTION_AT));
      return Optional.of(new Reply(tuning, index, name, description, block.asLongs(NUMBERS)));
    }
  }

  /** Returns the number that a query stores, or 0 if it fails. */
  static int count(LongToIntFunction query) {
    try (Call call = Call.openAnytime("MPI_T")) {
      Block count = call.out();
      return query.applyAsInt(count.address()) == 0 ? count.asInt() : 0;
    }
  }

  /** Returns the replies about those of the indices that exist. */
  static Stream<Reply> all(Tuning tuning, IntStream indices, Query query) {
    return indices.mapToObj(index -> to(tuning, index, query)).flatMap(Optional::stream);
  }

  long number(int position) {
    return numbers[position];
  }

  Verbosity verbosity() {
    return constant(0, Verbosity.values(), "MPI_T_VERBOSITY_", VERBOSITIES);
  }

  Binding binding() {
    return constant(1, Binding.values(), "MPI_T_BIND_", BINDINGS);
  }

  /** Returns the items of the enumeration that the reply names, in the library's order. */
  Map<String, Long> enumeration() {
    long handle = numbers[2];
    if (handle == 0) {
      return Map.of();
    }
    try (Call unused = Call.openAnytime("MPI_T_enum_get_item")) {
      // The handle alone might be used again once its variable is withdrawn.
      return ENUMERATIONS.computeIfAbsent(name + " " + handle, key -> items(handle));
    }
  }

  private Map<String, Long> items(long enumeration) {
    Map<String, Long> items = new LinkedHashMap<>();
    IntStream indices =
        IntStream.range(0, count(size -> ToolCalls.enumerationSize(enumeration, size)));
    all(tuning, indices, (i, item) -> ToolCalls.enumerationItem(enumeration, i, item))
        .forEach(item -> items.put(item.name, item.number(0)));
    return Collections.unmodifiableMap(items);
  }

  ValueType type(int position) {
    return ValueType.values()[(int) numbers[position]];
  }

  Scope scope() {
    return constant(4, Scope.values(), "MPI_T_SCOPE_", SCOPES);
  }

  PerformanceClass performanceClass() {
    return constant(4, PerformanceClass.values(), "MPI_T_PVAR_CLASS_", CLASSES);
  }

  private <E> E constant(int position, E[] constants, String prefix, String names) {
    String[] known = names.split(" ", -1);
    int match = 0;
    while (match < known.length && ToolCalls.constant(prefix + known[match]) != numbers[position]) {
      match++;
    }
    return constants[match];
  }
}
