package io.gangway.cli.vars;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All that a library offers at one moment: the document that {@code --json} prints. */
record Snapshot(
    int format, String library, List<Entry> control, List<Entry> performance, List<Entry> events) {
  static final int FORMAT = 1;

  /** A library's variables take about 1 MB. */
  private static final long LARGEST_FILE = 64L << 20;

  static Snapshot read(Path file) throws IOException {
    if (Files.isDirectory(file) || Files.size(file) > LARGEST_FILE) {
      throw notASnapshot(file.toString(), "it is a folder, or larger than 64 MiB");
    }
    try {
      return parse(Files.readString(file), file.toString());
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException(file + " is not UTF-8 text. Save it as UTF-8", e);
    }
  }

  static Snapshot parse(String text, String source) {
    try {
      if (!(JsonParser.parseString(text) instanceof JsonObject document)
          || !document.has("control")) {
        throw notASnapshot(source, "it has no \"control\" list");
      }
      JsonElement format = document.get("format");
      if (format != null && !format.toString().equals(String.valueOf(FORMAT))) {
        throw new IllegalArgumentException(
            source + " has format " + format + ", and this Gangway reads format " + FORMAT);
      }
      JsonElement library = document.get("library");
      return new Snapshot(
          FORMAT,
          library != null && library.isJsonPrimitive() ? library.getAsString() : "unknown library",
          entries(document, "control", source),
          entries(document, "performance", source),
          entries(document, "events", source));
    } catch (JsonParseException e) {
      throw new IllegalArgumentException(
          notASnapshot(source, "it is cut short, or holds other text").getMessage(), e);
    }
  }

  private static List<Entry> entries(JsonObject document, String member, String source) {
    Entry[] entries = new Gson().fromJson(document.get(member), Entry[].class);
    List<Entry> list = new ArrayList<>();
    for (Entry entry : entries == null ? new Entry[0] : entries) {
      if (entry == null || entry.name() == null || entry.description() == null) {
        throw notASnapshot(source, "an entry of \"" + member + "\" lacks its name or description");
      }
      list.add(entry);
    }
    return list;
  }

  private static IllegalArgumentException notASnapshot(String source, String reason) {
    return new IllegalArgumentException(
        source + " is not the output of 'gangway vars --json': " + reason);
  }

  Snapshot filter(Predicate<Entry> wanted) {
    return new Snapshot(
        format,
        library,
        control.stream().filter(wanted).toList(),
        performance.stream().filter(wanted).toList(),
        events.stream().filter(wanted).toList());
  }

  List<Entry> all() {
    return Stream.of(control, performance, events).flatMap(List::stream).toList();
  }
}
