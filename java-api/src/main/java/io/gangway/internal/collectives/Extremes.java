package io.gangway.internal.collectives;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/**
 * Lets ranks compare a text with one {@code MPI_MAX} of a fixed size. Every word begins with the
 * text's checksum, so all the maxima come from the same text. A second copy begins with the
 * checksum's complement, and yields another text unless all are the same.
 */
final class Extremes {
  private static final int TEXT_BYTES = 128;
  private static final int COPY_WORDS = 1 + TEXT_BYTES / Integer.BYTES;
  private static final long ABSENT = -1;

  static final int WORDS = 2 * COPY_WORDS;

  /** A text, and the last of the ranks that gave it. */
  record Claim(int rank, String text) {}

  private Extremes() {}

  /** A rank's words. With an empty text it agrees with everyone. */
  static long[] write(int rank, String text) {
    byte[] bytes = Arrays.copyOf(text.getBytes(StandardCharsets.UTF_8), TEXT_BYTES);
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    ByteBuffer content = ByteBuffer.allocate(Integer.BYTES + TEXT_BYTES).putInt(rank).put(bytes);
    long[] words = new long[WORDS];
    for (int i = 0; i < WORDS; i++) {
      long key = (i < COPY_WORDS ? checksum.getValue() : ~checksum.getValue()) & Integer.MAX_VALUE;
      long part = Integer.toUnsignedLong(content.getInt(i % COPY_WORDS * Integer.BYTES));
      words[i] = text.isEmpty() ? ABSENT : key << Integer.SIZE | part;
    }
    return words;
  }

  /**
   * What the words from {@code start} on hold: no claim, one that all share, or two that differ.
   */
  static List<Claim> read(long[] words, int start) {
    if (words[start] == ABSENT) {
      return List.of();
    }
    Claim first = claim(words, start);
    Claim second = claim(words, start + COPY_WORDS);
    return first.text.equals(second.text) ? List.of(first) : List.of(first, second);
  }

  private static Claim claim(long[] words, int start) {
    ByteBuffer text = ByteBuffer.allocate(TEXT_BYTES);
    for (int i = 1; i < COPY_WORDS; i++) {
      text.putInt((int) words[start + i]);
    }
    return new Claim((int) words[start], new String(text.array(), StandardCharsets.UTF_8).trim());
  }
}
