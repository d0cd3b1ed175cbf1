package io.gangway.internal.report;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The two packages named {@code mpi}. A class's constant pool shows which it was compiled for. */
public enum Dialect {
  OPEN_MPI("Open MPI's Java bindings", "gangway classpath", "mpi/Codes.class"),
  MPJ_EXPRESS("MPJ Express", "gangway classpath --mpj", "io/gangway/mpj/Launch.class");

  /** The methods that both have, or that any object has. */
  private static final Set<String> SHARED =
      Set.of(
          "Init",
          "Finalize",
          "InitThread",
          "initThread",
          "queryThread",
          "clone",
          "toString",
          "equals",
          "hashCode",
          "getClass",
          "isMainThread",
          "wait",
          "notify",
          "notifyAll");

  private static final Set<String> OWNERS = Set.of("mpi/MPI", "mpi/Comm", "mpi/Intracomm");

  /** The size of each kind of constant, by its tag. */
  private static final int[] BYTES = {
    0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  private static final int TEXT = 1;
  private static final int CLASS = 7;
  private static final int METHOD = 10;

  /** How many classes are read before a job starts. */
  private static final int MOST_AT_START = 16;

  private final String title;
  private final String command;

  /** A file that only Gangway's jar of this dialect has. */
  private final String marker;

  Dialect(String title, String command, String marker) {
    this.title = title;
    this.command = command;
    this.marker = marker;
  }

  /**
   * Throws if the class that has called {@code MPI.Init} needs the other jar, and warns if both are
   * there. It prints too, because programs swallow what that call throws.
   */
  public void requireOfCaller() {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    StackTraceElement[] stack = new Throwable().getStackTrace();
    int caller = 1;
    while (caller < stack.length - 1 && !CallSite.isUsers(stack[caller].getClassName())) {
      caller++;
    }
    if (loader == null) {
      return;
    }
    Dialect other = this == OPEN_MPI ? MPJ_EXPRESS : OPEN_MPI;
    boolean wrong = of(stack[caller].getClassName(), loader, MOST_AT_START) == other;
    boolean both = loader.getResource(other.marker) != null;
    if (wrong || both) {
      Dialect needed = wrong ? other : this;
      String message =
          "this program is written for %s, but its class path has %s package mpi. Use only the jars that '%s' prints, or start it with gangway run."
              .formatted(needed.title, both ? "more than one" : "another", needed.command);
      Notices.print(message);
      if (wrong) {
        throw new LinkageError(message);
      }
    }
  }

  /** The dialect of a class or of those that it leads to, or null if so many do not tell. */
  public static @Nullable Dialect of(String className, ClassLoader loader, int most) {
    List<String> classes = new ArrayList<>(List.of(className.replace('.', '/')));
    for (int i = 0; i < classes.size() && i < most; i++) {
      try (InputStream file = loader.getResourceAsStream(classes.get(i).concat(".class"))) {
        Dialect found =
            file == null ? null : read(new DataInputStream(new BufferedInputStream(file)), classes);
        if (found != null) {
          return found;
        }
      } catch (IOException | IndexOutOfBoundsException expected) {
        // The JVM has its own say on a class that cannot be read.
      }
    }
    return null;
  }

  /** Looks at the methods that a class calls, and adds the program's classes that it names. */
  private static @Nullable Dialect read(DataInputStream in, List<String> classes)
      throws IOException {
    in.skipNBytes(2L * Integer.BYTES);
    int size = in.readUnsignedShort();
    int[] tags = new int[size];
    int[] first = new int[size];
    int[] second = new int[size];
    String[] texts = new String[size];
    // A constant of 8 bytes takes two places.
    for (int i = 1; i < size; i += BYTES[tags[i]] == Long.BYTES ? 2 : 1) {
      tags[i] = in.readUnsignedByte();
      int bytes = BYTES[tags[i]];
      texts[i] = tags[i] == TEXT ? in.readUTF() : "";
      first[i] = bytes >= 2 ? in.readUnsignedShort() : 0;
      second[i] = bytes >= 4 ? in.readUnsignedShort() : 0;
      in.skipNBytes(bytes == Long.BYTES ? 4 : bytes % 2);
    }
    for (int i = 1; i < size; i++) {
      if (tags[i] == METHOD && OWNERS.contains(texts[first[first[i]]])) {
        String method = texts[first[second[i]]];
        if (!SHARED.contains(method) && !method.equals("<init>")) {
          return Character.isUpperCase(method.charAt(0)) ? MPJ_EXPRESS : OPEN_MPI;
        }
      } else if (tags[i] == CLASS) {
        String name = texts[first[i]];
        if (CallSite.isUsers(name.replace('/', '.')) && !classes.contains(name)) {
          classes.add(name);
        }
      }
    }
    return null;
  }
}
