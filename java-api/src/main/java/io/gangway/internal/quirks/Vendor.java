package io.gangway.internal.quirks;

import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.MpiException;
import io.gangway.bridge.Constants;
import io.gangway.bridge.JobCalls;
import io.gangway.bridge.MemoryCalls;
import io.gangway.bridge.SystemCalls;
import io.gangway.bridge.load.LoadException;
import io.gangway.bridge.load.Loader;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.FailedStart;
import io.gangway.internal.settings.Settings;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The loaded library: which it is, and what it offers. Any thread may ask at any time. */
public final class Vendor {
  /** More than any minor version. */
  static final int MINORS = 1000;

  /** More than any third number of a version. */
  static final int PATCHES = 100;

  private static volatile @Nullable Vendor loaded;

  /** The version's first three numbers in one. A library that states none counts as new. */
  final int release;

  public final String description;
  public final String name;
  public final String version;
  private final Map<Feature, Boolean> features = new ConcurrentHashMap<>();

  /** Parses what {@code MPI_Get_library_version} says, by hand, since a regex slows init. */
  Vendor(String description) {
    this.description = description;
    name = nameIn(description);
    version = versionIn(description);
    int dot = version.indexOf('.');
    int second = version.indexOf('.', dot + 1);
    int patch = second < 0 ? 0 : numberAt(version, second + 1);
    release =
        dot < 0
            ? Integer.MAX_VALUE - 1
            : release(numberAt(version, 0), numberAt(version, dot + 1), patch);
  }

  public static Vendor load() {
    Vendor library = loaded;
    return library != null ? library : load(Settings.text("libmpi"));
  }

  /** Loads the library, and fails if one other than the given one is loaded already. */
  public static Vendor load(@Nullable String path) {
    try {
      Loader.load(path);
    } catch (LoadException e) {
      FailedStart.note();
      throw failure(e);
    }
    Vendor library = loaded;
    if (library == null) {
      ByteBuffer text =
          ByteBuffer.allocateDirect(Constants.number("MPI_MAX_LIBRARY_VERSION_STRING"));
      Errors.check(JobCalls.libraryVersion(MemoryCalls.addressOf(text)), "MPI_Get_library_version");
      library = new Vendor(Errors.textOf(text));
      Quirk.learn(library);
      loaded = library;
    }
    return library;
  }

  public static MpiException failure(LoadException cause) {
    String reason = String.valueOf(cause.getMessage());
    return Errors.refuse("Loading MPI", ErrorClass.OTHER, reason, cause.getCause());
  }

  public void require(Feature feature, String operation) {
    if (!supports(feature)) {
      throw Errors.refuse(
          operation,
          ErrorClass.UNSUPPORTED_OPERATION,
          this + " lacks this; it needs " + needs(feature) + " (ask Library.supports beforehand)");
    }
  }

  public Path path() {
    return Loader.load(null).path();
  }

  @Override
  public String toString() {
    return name + " " + version;
  }

  public boolean supports(Feature feature) {
    Boolean known = features.get(feature);
    if (known == null) {
      byte[] symbol = symbol(feature).getBytes(StandardCharsets.UTF_8);
      ByteBuffer text = ByteBuffer.allocateDirect(symbol.length + 1).put(symbol);
      try {
        known = SystemCalls.hasSymbol(MemoryCalls.addressOf(text));
      } finally {
        Reference.reachabilityFence(text);
      }
      features.put(feature, known);
    }
    return known;
  }

  private static String symbol(Feature feature) {
    return switch (feature) {
      case LARGE_COUNTS -> "MPI_Send_c";
      case PERSISTENT_COLLECTIVES -> "MPI_Allreduce_init";
      case PARTITIONED_COMMUNICATION -> "MPI_Psend_init";
      case SESSIONS, HARDWARE_SPLITS -> "MPI_Session_init";
      case HARDWARE_INFO -> "MPI_Get_hw_resource_info";
      case SCOPED_SEND_BUFFERS -> "MPI_Comm_attach_buffer";
      case TOOL_EVENTS -> "MPI_T_event_get_num";
      case PERUSE -> "PERUSE_Init";
    };
  }

  private static String needs(Feature feature) {
    return switch (feature) {
      case HARDWARE_INFO, SCOPED_SEND_BUFFERS -> "MPI 4.1";
      case PERUSE -> "an Open MPI configured with --enable-peruse";
      default -> "MPI 4.0";
    };
  }

  /** Whether a text means this library: "Open MPI" and "Open MPI 4.1" both cover 4.1.4. */
  public boolean isCoveredBy(String meant) {
    return toString().regionMatches(true, 0, meant, 0, meant.length())
        && toString().substring(meant.length()).matches("([ .].*)?");
  }

  boolean isOpenMpi() {
    return name.equals(Versions.OPEN_MPI.library());
  }

  /** Whether the device is a word such as {@code ch4:ucx} or {@code ch4:ofi,ucx}. */
  boolean hasUcx() {
    for (int at = description.indexOf("ch4:"); at >= 0; at = description.indexOf("ch4:", at + 1)) {
      for (int i = at; i < description.length() && description.charAt(i) > ' '; i++) {
        if (description.startsWith("ucx", i)) {
          return true;
        }
      }
    }
    return false;
  }

  static int release(int major, int minor) {
    return release(major, minor, 0);
  }

  static int release(int major, int minor, int patch) {
    return (major * MINORS + minor) * PATCHES + Math.min(patch, PATCHES - 1);
  }

  /** The text up to punctuation, the word "version", or a word such as "2021" or "v4". */
  private static String nameIn(String text) {
    int end = 0;
    while (end < text.length() && ",:\n".indexOf(text.charAt(end)) < 0) {
      if (Character.isWhitespace(text.charAt(end++))
          && (text.regionMatches(true, end, "version", 0, "version".length())
              || isDigit(text, text.regionMatches(true, end, "v", 0, 1) ? end + 1 : end))) {
        break;
      }
    }
    return text.substring(0, end).strip();
  }

  /** The first numbers that are joined by dots, with a suffix such as "rc1". */
  private static String versionIn(String text) {
    for (int start = 0; start < text.length(); start++) {
      int end = start;
      while (isDigit(text, end)
          || (end > start && text.startsWith(".", end) && isDigit(text, end + 1))) {
        end++;
      }
      if (text.lastIndexOf('.', end - 1) > start) {
        while (end < text.length() && Character.isLetterOrDigit(text.charAt(end))) {
          end++;
        }
        return text.substring(start, end);
      }
    }
    return "";
  }

  private static int numberAt(String text, int start) {
    int number = 0;
    for (int at = start; isDigit(text, at); at++) {
      number = number * 10 + text.charAt(at) - '0';
    }
    return number;
  }

  private static boolean isDigit(String text, int at) {
    return at < text.length() && Character.isDigit(text.charAt(at));
  }
}
