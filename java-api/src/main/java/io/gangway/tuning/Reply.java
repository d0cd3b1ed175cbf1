package io.gangway.tuning;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gangway.bridge.ToolCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.LongToIntFunction;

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

  private final long[] numbers;
  private final String name;
  private final String description;

  private Reply(Block block) {
    numbers = block.asLongs(NUMBERS);
    name = text(block, NAME_AT);
    description = text(block, DESCRIPTION_AT).strip();
  }

  /** Runs a query. It fails for an index that the library has withdrawn. */
  static Optional<Reply> to(LongToIntFunction query) {
    try (Call call = Call.openAnytime("MPI_T")) {
      Block block = call.reserve(BYTES);
      boolean answered = query.applyAsInt(block.address()) == 0;
      return answered ? Optional.of(new Reply(block)) : Optional.empty();
    }
  }

  /** Returns what exists among the indices that a query counts. */
  static <T> List<T> all(LongToIntFunction count, IntFunction<Optional<T>> item) {
    int size = to(count).map(reply -> (int) reply.number(0)).orElse(0);
    List<T> found = new ArrayList<>();
    for (int index = 0; index < size; index++) {
      item.apply(index).ifPresent(found::add);
    }
    return Collections.unmodifiableList(found);
  }

  private static String text(Block block, int start) {
    int end = start;
    while (end < BYTES && block.bytes().get(end) != 0) {
      end++;
    }
    return UTF_8.decode(block.bytes().slice(start, end - start)).toString();
  }

  String name() {
    return name;
  }

  String description() {
    return description;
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
      return ENUMERATIONS.computeIfAbsent(name + " " + handle, key -> readEnumeration(handle));
    }
  }

  private static Map<String, Long> readEnumeration(long handle) {
    Map<String, Long> items = new LinkedHashMap<>();
    all(
            count -> ToolCalls.enumerationSize(handle, count),
            index -> to(item -> ToolCalls.enumerationItem(handle, index, item)))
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
