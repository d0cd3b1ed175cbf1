package io.gangway.analysis.report;

import com.google.gson.stream.JsonWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;

/**
 * Named columns of whole numbers, packed small for a page. {@code timeline-data.js} unpacks them.
 */
final class Columns {
  private final Map<String, Column> columns = new LinkedHashMap<>();

  /** Numbers as seven bits a byte, lowest first, with the sign in the lowest bit of all. */
  static final class Column {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private int size;

    void add(long value) {
      long rest = (value << 1) ^ (value >> (Long.SIZE - 1));
      for (; (rest >>> 7) != 0; rest >>>= 7) {
        bytes.write((int) rest | 0x80);
      }
      bytes.write((int) rest);
      size++;
    }

    int size() {
      return size;
    }
  }

  Column add(String name) {
    Column column = new Column();
    columns.put(name, column);
    return column;
  }

  /** Writes the columns' lengths, and their bytes deflated. */
  void write(JsonWriter json) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    json.name("columns").beginObject();
    try (OutputStream out = new DeflaterOutputStream(packed)) {
      for (Map.Entry<String, Column> column : columns.entrySet()) {
        json.name(column.getKey()).value(column.getValue().size);
        column.getValue().bytes.writeTo(out);
      }
    }
    json.endObject().name("packed");
    json.value(Base64.getEncoder().withoutPadding().encodeToString(packed.toByteArray()));
  }
}
