package io.gangway.bridge.load;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The C library's environment, dynamic linker and sockets, from the boot library's libc.c. */
final class Libc {
  /** The handle that stands for the global symbols of this process. */
  static final long GLOBAL_SYMBOLS = 0;

  private static @Nullable Libc instance;

  private final Charset charset = localeCharset();

  private Libc() {}

  /** Not a static initialiser, which would turn a LoadException into a lasting linkage error. */
  static synchronized Libc get() {
    if (instance == null) {
      Shims.loadBootLibrary();
      instance = new Libc();
    }
    return instance;
  }

  @Nullable String getenv(String name) {
    byte[] value = variable(encode(name));
    return value == null ? null : decode(value);
  }

  /** Sets a variable that is not set yet, and returns whether the C library had room. */
  boolean setenv(String name, String value) {
    return define(encode(name), encode(value));
  }

  /**
   * Opens a library, whose functions bind when they are first called, and returns its handle.
   *
   * @throws LoadException with the dynamic linker's own words
   */
  long dlopen(String file, boolean global) {
    long[] handle = new long[1];
    byte[] error = open(encode(file), global, handle);
    if (handle[0] == 0) {
      throw new LoadException(error == null ? file + " cannot be opened" : decode(error));
    }
    return handle[0];
  }

  /** Returns the address of a symbol in a library or its dependencies, or 0 if there is none. */
  long dlsym(long handle, String name) {
    return symbol(handle, encode(name));
  }

  /** Returns the real path of the library that holds a symbol. */
  Path fileOf(long symbol) {
    byte[] name = file(symbol);
    if (name == null) {
      throw new LoadException(
          "The dynamic linker knows no library at 0x" + Long.toHexString(symbol));
    }
    return Folders.real(Path.of(decode(name)));
  }

  /** Calls a function that writes through two pointers, and returns its result. */
  int call(long function, byte[] first, byte[] second) {
    return invoke(function, first, second);
  }

  /** Returns the process at the other end of a local socket, or 0 if this is no such socket. */
  int peerOf(int descriptor) {
    return peer(descriptor);
  }

  /** Writes a short text, if the other end still listens. */
  void write(int descriptor, String text) {
    send(descriptor, encode(text));
  }

  /** Waits a limited time for a short text, and discards it. */
  void skipReply(int descriptor, int millis) {
    skip(descriptor, millis);
  }

  /** Reads a C string, which ends at its NUL or with the array. */
  String decode(byte[] text) {
    int length = 0;
    while (length < text.length && text[length] != 0) {
      length++;
    }
    return new String(text, 0, length, charset);
  }

  private byte[] encode(String text) {
    byte[] bytes = text.getBytes(charset);
    return Arrays.copyOf(bytes, bytes.length + 1);
  }

  /** File names and variables are in the locale's encoding, whatever file.encoding says. */
  private static Charset localeCharset() {
    try {
      return Charset.forName(System.getProperty("native.encoding"));
    } catch (IllegalArgumentException e) {
      return Charset.defaultCharset();
    }
  }

  private static native byte @Nullable [] variable(byte[] name);

  private static native boolean define(byte[] name, byte[] value);

  private static native byte @Nullable [] open(byte[] file, boolean global, long[] handle);

  private static native long symbol(long handle, byte[] name);

  private static native byte @Nullable [] file(long address);

  private static native int invoke(long function, byte[] first, byte[] second);

  private static native int peer(int descriptor);

  private static native long send(int descriptor, byte[] text);

  private static native long skip(int descriptor, int millis);
}
