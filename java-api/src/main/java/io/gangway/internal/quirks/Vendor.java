package io.gangway.internal.quirks;

import io.gangway.ErrorClass;
import io.gangway.Feature;
import io.gangway.MpiException;
import io.gangway.bridge.Constants;
import io.gangway.bridge.JobCalls;
import io.gangway.bridge.MemoryCalls;
import io.gangway.bridge.SystemCalls;
import io.gangway.bridge.load.LoadException;
import io.gangway.bridge.load.LoadedLibrary;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The loaded library: which it is, and what it offers. Any thread may ask at any time. */
public final class Vendor {
  private static volatile @Nullable Vendor loaded;

  private final LoadedLibrary file;
  private final Map<Feature, Boolean> features = new ConcurrentHashMap<>();

  private Vendor(LoadedLibrary file) {
    this.file = file;
  }

  /** Loads the library, unless that has been done. */
  public static Vendor load() {
    Vendor library = loaded;
    return library != null ? library : load(Settings.text("libmpi"));
  }

  /** Loads the library, and fails if one other than the given one is loaded already. */
  public static Vendor load(@Nullable String path) {
    try {
      Vendor library = new Vendor(Loader.load(path));
      loaded = library;
      return library;
    } catch (LoadException e) {
      FailedStart.note();
      throw failure(e);
    }
  }

  public static MpiException failure(LoadException cause) {
    MpiException failure =
        Errors.refuse("Loading MPI", ErrorClass.OTHER, String.valueOf(cause.getMessage()));
    failure.initCause(cause.getCause());
    return failure;
  }

  /** Throws unless the library has the feature. */
  public void require(Feature feature, String operation) {
    if (!supports(feature)) {
      throw Errors.refuse(
          operation,
          ErrorClass.UNSUPPORTED_OPERATION,
          this + " lacks this; it needs " + needs(feature) + " (ask Library.supports beforehand)");
    }
  }

  public Path path() {
    return file.path();
  }

  public String name() {
    return description().split("(?i)\\s+(v\\d|version|\\d)|[,:\\n]", 2)[0].strip();
  }

  public String version() {
    Matcher version = Pattern.compile("\\d+(\\.\\d+)+\\w*").matcher(description());
    return version.find() ? version.group() : "";
  }

  @Override
  public String toString() {
    return name() + " " + version();
  }

  public String description() {
    ByteBuffer text = ByteBuffer.allocateDirect(Constants.number("MPI_MAX_LIBRARY_VERSION_STRING"));
    Errors.check(JobCalls.libraryVersion(MemoryCalls.addressOf(text)), "MPI_Get_library_version");
    return Errors.textOf(text);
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
}
