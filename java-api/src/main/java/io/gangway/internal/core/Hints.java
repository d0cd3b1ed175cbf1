package io.gangway.internal.core;

import io.gangway.ErrorClass;
import io.gangway.bridge.Constants;
import io.gangway.bridge.HintCalls;
import io.gangway.internal.memory.Block;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongToIntFunction;

/** An {@code MPI_Info} for the length of one call. The API has plain maps in its place. */
public final class Hints implements AutoCloseable {
  private final Call call;
  private final long handle;

  private Hints(Call call, long handle) {
    this.call = call;
    this.handle = handle;
  }

  /** The map's native form, which is {@code MPI_INFO_NULL} if the map is empty. */
  public static Hints of(Call call, Map<String, String> hints) {
    return hints.isEmpty() ? new Hints(call, Constants.INFO_NULL) : neverNull(call, hints);
  }

  /** The map's native form, for the functions that refuse {@code MPI_INFO_NULL}. */
  public static Hints neverNull(Call call, Map<String, String> hints) {
    Block result = call.out();
    call.check(HintCalls.create(result.address()));
    Hints made = new Hints(call, result.asLong());
    try {
      hints.forEach(made::set);
    } catch (RuntimeException e) {
      made.close();
      throw e;
    }
    return made;
  }

  /** The entries of the new object that a shim function writes to an address, which this frees. */
  public static Map<String, String> fetch(Call call, LongToIntFunction getter) {
    Block result = call.out();
    call.check(getter.applyAsInt(result.address()));
    try (Hints fetched = new Hints(call, result.asLong())) {
      return read(call, fetched.handle);
    }
  }

  /** How the job was started ({@code MPI_INFO_ENV}). */
  public static Map<String, String> environment() {
    try (Call call = Call.open("MPI_Info_get")) {
      return read(call, Constants.value("MPI_INFO_ENV"));
    }
  }

  /** The entries of an object that stays its owner's. */
  static Map<String, String> read(Call call, long info) {
    Map<String, String> entries = new LinkedHashMap<>();
    if (info != Constants.INFO_NULL) {
      Block count = call.out();
      call.check(HintCalls.count(info, count.address()));
      int most = Constants.number("MPI_MAX_INFO_VAL");
      Block key = call.reserve(Constants.number("MPI_MAX_INFO_KEY") + 1);
      Block value = call.reserve(most + 1);
      for (int i = 0; i < count.asInt(); i++) {
        value.bytes().put(0, (byte) 0);
        call.check(HintCalls.key(info, i, key.address()));
        call.check(HintCalls.value(info, key.address(), most, value.address()));
        entries.put(key.asText(), value.asText());
      }
    }
    return Collections.unmodifiableMap(entries);
  }

  /**
   * The address of a C copy of a string that is not empty and is shorter than one of the header's
   * limits, such as {@code MPI_MAX_PORT_NAME}.
   */
  public static long bounded(Call call, String what, String text, String limit, ErrorClass kind) {
    return bounded(call, what, text, Constants.number(limit) - 1, kind);
  }

  /** The address of a C copy of a string that has from 1 to {@code most} bytes. */
  public static long bounded(Call call, String what, String text, int most, ErrorClass kind) {
    int length = text.getBytes(StandardCharsets.UTF_8).length;
    if (length == 0 || length > most) {
      throw call.refuse(kind, what + " has " + length + " bytes, and must have 1 to " + most);
    }
    return call.text(text);
  }

  public long handle() {
    return handle;
  }

  private void set(String key, String value) {
    String hint = "the hint \"" + key + "\"";
    call.check(
        HintCalls.set(
            handle,
            bounded(call, "the key of " + hint, key, "MPI_MAX_INFO_KEY", ErrorClass.INFO_KEY),
            bounded(
                call, "the value of " + hint, value, "MPI_MAX_INFO_VAL", ErrorClass.INFO_VALUE)));
  }

  @Override
  public void close() {
    if (handle != Constants.INFO_NULL) {
      call.check(HintCalls.free(handle));
    }
  }
}
