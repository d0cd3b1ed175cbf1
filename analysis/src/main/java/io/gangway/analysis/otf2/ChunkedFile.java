package io.gangway.analysis.otf2;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A file of events or of definitions: chunks of one size, and no record lies across two. */
final class ChunkedFile implements Closeable {
  /** The least that OTF2 allows. A reader holds a chunk of every thread in memory. */
  static final int SMALLEST_CHUNK = 256 << 10;

  static final int HEADER = 3;
  static final int LITTLE_ENDIAN = 0x42;
  static final int END_OF_FILE = 2;
  static final int END_OF_BUFFER = 1;

  private static final int TIMESTAMP = 5;
  private static final int TIMESTAMP_BYTES = 1 + Long.BYTES;
  private static final int HEADER_BYTES = 2 + 2 * Long.BYTES;
  private static final int END_BYTES = 2;

  private final OutputStream out;
  private final int room;
  private final Fields chunk = new Fields();
  private long eventsBeforeChunk;
  private long events;
  private long stamped;

  ChunkedFile(Path path, int chunkBytes) throws IOException {
    out = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW);
    room = chunkBytes - HEADER_BYTES;
  }

  long events() {
    return events;
  }

  void define(Fields record) throws IOException {
    makeRoom(record.size());
    chunk.append(record.array(), record.size());
  }

  /** Appends an event, with its attributes before it if it has any. */
  void event(long time, Fields record) throws IOException {
    makeRoom(TIMESTAMP_BYTES + record.size());
    if (chunk.size() == 0 || time != stamped) {
      chunk.octet(TIMESTAMP).fixed(time, Long.BYTES);
      stamped = time;
    }
    chunk.append(record.array(), record.size());
    events++;
  }

  private void makeRoom(int bytes) throws IOException {
    if (chunk.size() + bytes + END_BYTES > room) {
      // A zero in place of a record's type ends the chunk.
      int padding = room - chunk.size();
      chunk.append(new byte[padding], padding);
      flush();
    }
  }

  private void flush() throws IOException {
    Fields header = new Fields().octet(HEADER).octet(LITTLE_ENDIAN);
    header.fixed(eventsBeforeChunk + 1, Long.BYTES).fixed(events, Long.BYTES);
    out.write(header.array(), 0, header.size());
    out.write(chunk.array(), 0, chunk.size());
    chunk.clear();
    eventsBeforeChunk = events;
  }

  @Override
  public void close() throws IOException {
    try (out) {
      chunk.octet(END_OF_FILE).octet(END_OF_BUFFER);
      flush();
    }
  }
}
