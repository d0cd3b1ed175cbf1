package io.gangway.bridge.load;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The C library's environment and dynamic linker. Plain functions start faster than a proxy. */
final class Libc {
  static final int RTLD_LAZY = 0x1;
  static final int RTLD_GLOBAL = 0x100;

  /** Dl_info holds four pointers, of which the first is the file's name. */
  private static final int DL_INFO_POINTERS = 4;

  private static @Nullable Libc instance;

  private final NativeLibrary process;

  private Libc(NativeLibrary process) {
    this.process = process;
  }

  /** Not a static initialiser, which would turn a LoadException into a lasting linkage error. */
  static synchronized Libc get() {
    if (instance == null) {
      instance = new Libc(Jna.start());
    }
    return instance;
  }

  Function function(String name) {
    return process.getFunction(name);
  }

  @Nullable String getenv(String name) {
    return process.getFunction("getenv").invokeString(new Object[] {name}, false);
  }

  /** Sets a variable that is not set yet, and returns whether the C library had room. */
  boolean setenv(String name, String value) {
    return process.getFunction("setenv").invokeInt(new Object[] {name, value, 0}) == 0;
  }

  /**
   * Opens a library and returns its handle.
   *
   * @throws LoadException with the dynamic linker's own words
   */
  Pointer dlopen(String file, int flags) {
    // Any dlsym on this thread discards the error, and both JNA and the JVM look functions up on
    // first use. So all that reading the error needs is used once beforehand.
    Function dlerror = process.getFunction("dlerror");
    process.getFunction("strerror").invokeString(new Object[] {0}, false);
    Pointer handle = process.getFunction("dlopen").invokePointer(new Object[] {file, flags});
    if (handle == null) {
      throw new LoadException(String.valueOf(dlerror.invokeString(new Object[0], false)));
    }
    return handle;
  }

  /** Looks a symbol up in a library and its dependencies, or among the global ones for null. */
  @Nullable Pointer dlsym(@Nullable Pointer handle, String name) {
    return process.getFunction("dlsym").invokePointer(new Object[] {handle, name});
  }

  /** Returns the real path of the library that holds a symbol. */
  Path fileOf(Pointer symbol) {
    try (Memory info = new Memory((long) DL_INFO_POINTERS * Native.POINTER_SIZE)) {
      if (process.getFunction("dladdr").invokeInt(new Object[] {symbol, info}) == 0) {
        throw new LoadException("The dynamic linker knows no library at " + symbol);
      }
      return Folders.real(Path.of(info.getPointer(0).getString(0)));
    }
  }
}
