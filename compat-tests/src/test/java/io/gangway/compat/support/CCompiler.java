package io.gangway.compat.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gangway.junit.MpiLauncher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Builds a C file from the test resources with a library's own {@code mpicc}. Results are kept in
 * the build folder, and all ranks may ask for the same one at once.
 */
public final class CCompiler {
  private CCompiler() {}

  /** Returns an executable built from a resource such as {@code /c/peer.c}. */
  public static Path program(MpiLauncher launcher, String resource, String... flags) {
    return build(launcher, resource, "", List.of(flags));
  }

  /** Returns a shared library built from a resource, which may include {@code jni.h}. */
  public static Path sharedLibrary(MpiLauncher launcher, String resource, String... flags) {
    Path include = Path.of(System.getProperty("java.home"), "include");
    Stream<String> shared =
        Stream.of("-shared", "-fPIC", "-I" + include, "-I" + include.resolve("linux"));
    return build(launcher, resource, ".so", Stream.concat(shared, Stream.of(flags)).toList());
  }

  private static synchronized Path build(
      MpiLauncher launcher, String resource, String suffix, List<String> flags) {
    URL url = Objects.requireNonNull(CCompiler.class.getResource(resource), "No " + resource);
    Path source = Path.of(URI.create(url.toString()));
    try {
      int version = Objects.hash(Files.readString(source), flags, launcher.path().toString());
      Path folder = Path.of("target", "c", launcher.name(), Integer.toHexString(version));
      String name = source.getFileName().toString().replaceFirst("\\.c$", suffix);
      Path result = Files.createDirectories(folder).resolve(name).toAbsolutePath();
      try (FileChannel turn =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        turn.lock();
        if (!Files.exists(result)) {
          Path partial = result.resolveSibling(name + ".partial");
          compile(launcher, source, partial, flags);
          Files.move(partial, result, StandardCopyOption.ATOMIC_MOVE);
        }
      }
      return result;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Intel's run-time package has neither wrapper nor header, but its ABI is MPICH's. */
  private static List<String> withoutWrapper(MpiLauncher launcher, Path source) {
    assumeTrue(
        launcher.family() == MpiLauncher.Family.MPICH && launcher.library().isPresent(),
        launcher + " has no mpicc");
    String header = run(launcher, List.of("../native/src/build/find-header", "mpich")).strip();
    assumeTrue(!header.isEmpty(), launcher + " has no mpicc, and no MPICH header was found");
    String library = launcher.library().orElseThrow().toString();
    return List.of("gcc", "-I" + header, source.toString(), "-Wl,--as-needed", library);
  }

  private static void compile(MpiLauncher launcher, Path source, Path result, List<String> flags) {
    List<String> command =
        new ArrayList<>(
            launcher
                .mpicc()
                .map(mpicc -> List.of(mpicc.toString(), source.toString()))
                .orElseGet(() -> withoutWrapper(launcher, source)));
    command.addAll(List.of("-O1", "-Wall", "-Wextra", "-Werror", "-o", result.toString()));
    // The wrapper of conda-forge's MPICH 5 sets no run path.
    launcher.library().ifPresent(library -> command.add("-Wl,-rpath," + library.getParent()));
    command.addAll(flags);
    run(launcher, command);
  }

  private static String run(MpiLauncher launcher, List<String> command) {
    return launcher
        .job()
        .withoutLauncher()
        .command(1, command.toArray(String[]::new))
        .run()
        .assertSuccess()
        .stdout();
  }
}
