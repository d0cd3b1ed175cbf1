package io.gangway.cli.run;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a source file as editors save it. javac itself stumbles over a byte order mark. */
final class SourceText {
  private SourceText() {}

  static String read(Path file) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
    char mark = bytes.remaining() < 2 ? 0 : bytes.getChar(0);
    CharBuffer text = CharBuffer.allocate(bytes.remaining());
    boolean wrong =
        (mark == 0xFEFF || mark == 0xFFFE ? UTF_16 : UTF_8)
            .newDecoder()
            .decode(bytes, text, true)
            .isError();
    String read = text.flip().toString();
    if (wrong) {
      long line = 1 + read.chars().filter(c -> c == '\n').count();
      throw new IOException(
          file + ":" + line + ": this is not UTF-8. Save the file in that encoding");
    }
    return read.startsWith("\uFEFF") ? read.substring(1) : read;
  }
}
