package io.gangway.cli.vars;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A variable or an event type, as {@code --json} stores it. What does not apply is null.
 *
 * @param choices the names that it takes, with their numbers
 * @param inUse false if the job that ran the command left the variable's component out
 */
record Entry(
    String name,
    @Nullable JsonElement value,
    @Nullable String type,
    @Nullable Map<String, Long> choices,
    @Nullable String scope,
    @SerializedName("class") @Nullable String variableClass,
    @Nullable String binding,
    @Nullable String verbosity,
    @Nullable String category,
    @Nullable String environment,
    @Nullable Boolean inUse,
    String description) {

  Entry unused() {
    return new Entry(
        name,
        value,
        type,
        choices,
        scope,
        variableClass,
        binding,
        verbosity,
        category,
        environment,
        false,
        description);
  }

  /** Returns the value as a profile takes it, which makes two libraries' values comparable. */
  String valueText() {
    if (value == null || value.isJsonNull()) {
      return "-";
    }
    if (value.isJsonArray()) {
      return value.getAsJsonArray().asList().stream()
          .map(JsonElement::toString)
          .collect(Collectors.joining(":"));
    }
    String text = value.isJsonPrimitive() ? value.getAsString() : value.toString();
    return choices == null
        ? text
        : choices.keySet().stream()
            .filter(choice -> text.equals(String.valueOf(choices.get(choice))))
            .findFirst()
            .orElse(text);
  }

  /** Tells whether every word is in the name or the description, in any letter case. */
  boolean matches(List<String> words) {
    String text = (name + " " + description).toLowerCase(Locale.ROOT);
    return words.stream().allMatch(word -> text.contains(word.toLowerCase(Locale.ROOT)));
  }
}
