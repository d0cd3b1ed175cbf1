package io.gangway.mpj;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;

/**
 * Holds output back until its line ends or is flushed. {@code printf} writes a line in pieces,
 * which a launcher mixes with other ranks', and MPJ Express does not.
 */
final class WholeLines extends OutputStream {
  private static final int MOST_HELD = 1 << 16;

  private final PrintStream target;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();

  private WholeLines(PrintStream target) {
    this.target = target;
  }

  /** Puts one before {@code System.out}. */
  static void install() {
    WholeLines lines = new WholeLines(System.out);
    String name = System.getProperty("stdout.encoding", System.getProperty("sun.stdout.encoding"));
    boolean known = name != null && Charset.isSupported(name);
    System.setOut(
        new PrintStream(lines, false, known ? Charset.forName(name) : Charset.defaultCharset()));
    Runtime.getRuntime().addShutdownHook(new Thread(lines::flush, "gangway-mpj-output"));
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    int whole = length;
    while (whole > 0 && bytes[offset + whole - 1] != '\n') {
      whole--;
    }
    held.write(bytes, offset, whole);
    if (whole > 0 || held.size() > MOST_HELD) {
      flush();
    }
    held.write(bytes, offset + whole, length - whole);
  }

  @Override
  public synchronized void flush() {
    target.write(held.toByteArray(), 0, held.size());
    target.flush();
    held.reset();
  }

  @Override
  public void close() {
    flush();
  }
}
