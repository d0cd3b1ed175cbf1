package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.bridge.Constants;
import io.gangway.bridge.HintCalls;
import io.gangway.internal.memory.Block;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongToIntFunction;

/** Converts between the API's maps and {@code MPI_Info}s that last for one call. */
public final class Hints {
  private Hints() {}

  /** The map's native form, which is {@code MPI_INFO_NULL} if the map is empty. */
  public static long of(Call call, Map<String, String> hints) {
    return hints.isEmpty() ? Constants.INFO_NULL : neverNull(call, hints);
  }

  /** The map's native form, for the functions that refuse {@code MPI_INFO_NULL}. */
  public static long neverNull(Call call, Map<String, String> hints) {
    long info = owned(call, HintCalls::create);
    int longestKey = Constants.number("MPI_MAX_INFO_KEY") - 1;
    int longestValue = Constants.number("MPI_MAX_INFO_VAL") - 1;
    for (Map.Entry<String, String> hint : hints.entrySet()) {
      String which = " of the hint \"" + hint.getKey() + "\"";
      long key = call.text("the key" + which, hint.getKey(), longestKey, ErrorClass.INFO_KEY);
      long value =
          call.text("the value" + which, hint.getValue(), longestValue, ErrorClass.INFO_VALUE);
      call.check(HintCalls.set(info, key, value));
    }
    return info;
  }

  /** The entries of the new object that a shim function writes to an address. */
  public static Map<String, String> fetch(Call call, LongToIntFunction getter) {
    return read(call, owned(call, getter));
  }

  private static long owned(Call call, LongToIntFunction constructor) {
    long info = call.ask(constructor).asLong();
    if (info != Constants.INFO_NULL) {
      call.atClose(() -> call.check(HintCalls.free(info)));
    }
    return info;
  }

  /** The entries of an object that stays its owner's. */
  public static Map<String, String> read(Call call, long info) {
    Map<String, String> entries = new LinkedHashMap<>();
    if (info != Constants.INFO_NULL) {
      int count = call.ask(out -> HintCalls.count(info, out)).asInt();
      int most = Constants.number("MPI_MAX_INFO_VAL");
      Block key = call.reserve(Constants.number("MPI_MAX_INFO_KEY") + 1);
      Block value = call.reserve(most + 1);
      for (int i = 0; i < count; i++) {
        value.bytes.put(0, (byte) 0);
        call.check(HintCalls.key(info, i, key.address()));
        call.check(HintCalls.value(info, key.address(), most, value.address()));
        entries.put(key.asText(), value.asText());
      }
    }
    return Collections.unmodifiableMap(entries);
  }
}
