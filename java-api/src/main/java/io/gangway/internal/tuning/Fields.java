package io.gangway.internal.tuning;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** Packs texts into one word that launchers, remote shells and locales all leave alone. */
final class Fields {
  private Fields() {}

  static String pack(List<String> fields) {
    Base64.Encoder encoder = Base64.getUrlEncoder().withoutPadding();
    return fields.stream()
        .map(field -> encoder.encodeToString(field.getBytes(UTF_8)))
        .collect(Collectors.joining("."));
  }

  static List<String> unpack(String word) {
    return Arrays.stream(word.split("\\.", -1))
        .map(field -> new String(Base64.getUrlDecoder().decode(field), UTF_8))
        .toList();
  }
}
