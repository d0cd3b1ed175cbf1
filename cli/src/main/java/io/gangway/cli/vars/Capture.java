package io.gangway.cli.vars;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.MpiException;
import io.gangway.tuning.Binding;
import io.gangway.tuning.Category;
import io.gangway.tuning.ControlVariable;
import io.gangway.tuning.EventType;
import io.gangway.tuning.Item;
import io.gangway.tuning.PerformanceVariable;
import io.gangway.tuning.Scope;
import io.gangway.tuning.Tuning;
import io.gangway.tuning.Value;
import io.gangway.tuning.ValueType;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads everything that the loaded library offers. */
final class Capture {
  private final Map<String, String> categories = new HashMap<>();
  private final @Nullable Communicator world = Mpi.current().map(Mpi::world).orElse(null);

  private Capture() {}

  /** A control variable that cannot be read is left out. */
  static Snapshot of(Tuning tuning) {
    Capture capture = new Capture();
    for (Category category : tuning.categories()) {
      category.controlVariables().forEach(v -> capture.categories.put(v.name(), category.name()));
      category
          .performanceVariables()
          .forEach(v -> capture.categories.put(v.name(), category.name()));
    }
    return new Snapshot(
        Snapshot.FORMAT,
        Mpi.library().toString(),
        tuning.controlVariables().stream()
            .map(capture::control)
            .filter(e -> e.value() != null)
            .toList(),
        tuning.performanceVariables().stream().map(capture::performance).toList(),
        tuning.eventTypes().stream().map(capture::event).toList());
  }

  /** Returns a running job's snapshot, with what init withdrew marked as not in use. */
  static Snapshot merge(Snapshot beforeInit, Snapshot running) {
    return new Snapshot(
        running.format(),
        running.library(),
        merge(beforeInit.control(), running.control()),
        merge(beforeInit.performance(), running.performance()),
        running.events());
  }

  private static List<Entry> merge(List<Entry> beforeInit, List<Entry> running) {
    Map<String, Entry> entries = new LinkedHashMap<>();
    beforeInit.forEach(entry -> entries.put(entry.name() + entry.variableClass(), entry.unused()));
    running.forEach(entry -> entries.put(entry.name() + entry.variableClass(), entry));
    return List.copyOf(entries.values());
  }

  private Entry control(ControlVariable variable) {
    Communicator owner = owner(variable);
    boolean choices = variable.type() != ValueType.BOOLEAN && !variable.enumeration().isEmpty();
    return new Entry(
        variable.name(),
        json(() -> (owner == null ? variable : variable.boundTo(owner)).read()),
        word(variable.type()),
        choices ? variable.enumeration() : null,
        word(variable.scope()),
        null,
        word(variable.binding()),
        word(variable.verbosity()),
        categories.get(variable.name()),
        variable.scope() == Scope.CONSTANT ? null : variable.environmentName(),
        null,
        variable.description());
  }

  private Entry performance(PerformanceVariable variable) {
    Communicator owner = owner(variable);
    return measured(
        variable,
        json(() -> owner == null ? variable.read() : variable.read(owner)),
        word(variable.type()),
        word(variable.performanceClass()));
  }

  private Entry event(EventType type) {
    List<String> elements = type.elementTypes().stream().map(Capture::word).toList();
    return measured(type, null, String.join(", ", elements), null);
  }

  private Entry measured(
      Item item, @Nullable JsonElement value, String type, @Nullable String variableClass) {
    return new Entry(
        item.name(),
        value,
        type,
        null,
        null,
        variableClass,
        word(item.binding()),
        word(item.verbosity()),
        categories.get(item.name()),
        null,
        null,
        item.description());
  }

  private @Nullable Communicator owner(Item item) {
    return item.binding() == Binding.COMMUNICATOR ? world : null;
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static @Nullable JsonElement json(Supplier<Value> reading) {
    Value value;
    try {
      value = reading.get();
    } catch (MpiException unreadable) {
      return null;
    }
    if (value.type() == ValueType.BOOLEAN && value.count() == 1) {
      return new JsonPrimitive(value.asBoolean());
    }
    if (value.type() == ValueType.STRING || value.label().isPresent()) {
      return new JsonPrimitive(value.toString());
    }
    JsonArray numbers = new JsonArray();
    for (String digits : value.count() == 0 ? new String[0] : value.toString().split(":", -1)) {
      numbers.add(number(digits));
    }
    return numbers.size() == 1 ? numbers.get(0) : numbers;
  }

  /** JSON has no number for infinity or NaN. */
  private static JsonPrimitive number(String digits) {
    if (digits.matches("-?\\d+")) {
      return new JsonPrimitive(new BigInteger(digits));
    }
    double number = Double.parseDouble(digits);
    return Double.isFinite(number) ? new JsonPrimitive(number) : new JsonPrimitive(digits);
  }
}
