package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.bridge.JobCalls;
import io.gangway.bridge.SystemCalls;
import io.gangway.bridge.load.LoadException;
import io.gangway.bridge.load.LoadedLibrary;
import io.gangway.bridge.load.Loader;
import io.gangway.internal.core.Call;
import io.gangway.internal.memory.Block;
import io.gangway.internal.report.Errors;
import io.gangway.internal.report.FailedStart;
import io.gangway.internal.settings.Settings;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The site's MPI library, as loaded into this process. Get it from {@link Mpi#library}. */
public final class Library {
  private static volatile @Nullable Library loaded;

  private final LoadedLibrary file;

  private Library(LoadedLibrary file) {
    this.file = file;
  }

  /** Loads the library, unless that has been done. */
  public static Library load() {
    Library library = loaded;
    return library != null ? library : load(Settings.text("libmpi"));
  }

  /** Loads the library, and fails if one other than the given one is loaded already. */
  public static Library load(@Nullable String path) {
    try {
      Library library = new Library(Loader.load(path));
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

  /** The library's file. */
  public Path path() {
    return file.path();
  }

  /** Everything that the library says about its version ({@code MPI_Get_library_version}). */
  public String description() {
    try (Call call = Call.openAnytime("MPI_Get_library_version")) {
      Block text = call.reserve(Constants.number("MPI_MAX_LIBRARY_VERSION_STRING"));
      call.check(JobCalls.libraryVersion(text.address()));
      return text.asText().strip();
    }
  }

  /** The product, such as {@code Open MPI}, {@code MPICH} or {@code MVAPICH}. */
  public String name() {
    return description().split("(?i)\\s+(v\\d|version|\\d)|[,:\\n]", 2)[0].strip();
  }

  /** The product's version, such as {@code 4.1.4}, or an empty string if it gives none. */
  public String version() {
    Matcher version = Pattern.compile("\\d+(\\.\\d+)+\\w*").matcher(description());
    return version.find() ? version.group() : "";
  }

  /** The MPI standard that it claims, such as {@code 3.1} ({@code MPI_Get_version}). */
  public String standardVersion() {
    try (Call call = Call.openAnytime("MPI_Get_version")) {
      Block major = call.out();
      Block minor = call.out();
      call.check(JobCalls.version(major.address(), minor.address()));
      return major.asInt() + "." + minor.asInt();
    }
  }

  /** Whether the library has a feature, whatever standard it claims. */
  public boolean supports(Feature feature) {
    try (Call call = Call.openAnytime("Library.supports")) {
      return SystemCalls.hasSymbol(call.text(feature.symbol));
    }
  }

  /** Throws unless the library has the feature. */
  public void require(Feature feature, String operation) {
    if (!supports(feature)) {
      throw Errors.refuse(
          operation,
          ErrorClass.UNSUPPORTED_OPERATION,
          this + " lacks this; it needs " + feature.needs + " (ask Library.supports beforehand)");
    }
  }

  @Override
  public String toString() {
    return name() + " " + version();
  }
}
