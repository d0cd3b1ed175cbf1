package io.gangway.analysis.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Texts that tables refer to by number. Number 0 is the empty text. */
public final class Names {
  private final List<String> texts = new ArrayList<>(List.of(""));
  private final Map<String, Integer> numbers = new HashMap<>(Map.of("", 0));

  /** Returns the text's number, which is the same on every rank. */
  public int number(String text) {
    return numbers.computeIfAbsent(
        text,
        added -> {
          texts.add(added);
          return texts.size() - 1;
        });
  }

  /** Returns the text with this number. */
  public String text(int number) {
    return texts.get(number);
  }
}
