package io.gangway.bridge.load;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Checks a file before dlopen sees it, which dies of SIGBUS on a library that was cut short. */
final class ElfFile {
  private static final int MAGIC = 0x7f454c46;

  // Sizes and offsets of Elf64_Ehdr and Elf64_Phdr.
  private static final int HEADER_BYTES = 64;
  private static final int EI_CLASS = 4;
  private static final int ELFCLASS64 = 2;
  private static final int E_MACHINE = 18;
  private static final int E_PHOFF = 32;
  private static final int E_PHNUM = 56;
  private static final int SEGMENT_BYTES = 56;
  private static final int P_OFFSET = 8;
  private static final int P_FILESZ = 32;

  private static final int EM_X86_64 = 62;
  private static final int EM_AARCH64 = 183;

  private ElfFile() {}

  /** Returns what keeps a file from being a whole 64-bit library, or null if nothing does. */
  static @Nullable String defect(Path path) {
    File file = path.toFile();
    if (!file.isFile()) {
      return file.exists() ? "it is not a regular file" : "there is no such file";
    }
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
      if (in.read(header.array()) < HEADER_BYTES || header.getInt(0) != MAGIC) {
        return "it is not a shared library";
      }
      if (header.get(EI_CLASS) != ELFCLASS64) {
        return "it is not a 64-bit library";
      }
      // The dynamic linker says of another processor's library that there is no such file.
      String own = System.getProperty("os.arch");
      String needed =
          switch (header.order(ByteOrder.nativeOrder()).getChar(E_MACHINE)) {
            case EM_X86_64 -> "amd64";
            case EM_AARCH64 -> "aarch64";
            default -> own;
          };
      if (!needed.equals(own)) {
        return "it is built for " + needed + ", and this JVM runs on " + own;
      }
      return isWhole(in, header) ? null : "the file is cut short";
    } catch (IOException e) {
      return "it cannot be read: " + e.getMessage();
    }
  }

  private static boolean isWhole(RandomAccessFile in, ByteBuffer header) throws IOException {
    int tableBytes = header.getChar(E_PHNUM) * SEGMENT_BYTES;
    ByteBuffer table = ByteBuffer.allocate(tableBytes).order(ByteOrder.nativeOrder());
    long length = in.length();
    if (header.getLong(E_PHOFF) > length - tableBytes) {
      return false;
    }
    in.seek(header.getLong(E_PHOFF));
    in.readFully(table.array());
    for (int at = 0; at < tableBytes; at += SEGMENT_BYTES) {
      if (table.getLong(at + P_OFFSET) > length - table.getLong(at + P_FILESZ)) {
        return false;
      }
    }
    return true;
  }
}
