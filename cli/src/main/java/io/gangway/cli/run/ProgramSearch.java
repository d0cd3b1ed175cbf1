package io.gangway.cli.run;

import io.gangway.internal.report.Dialect;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Finds the program's main class, so that a mistake is told once and not by every rank. */
final class ProgramSearch {
  /** From this release on, a main method may be an instance method and lack the parameter. */
  private static final int LENIENT_MAIN = 25;

  private static final int MOST_CLASSES_READ = 200;

  private final List<String> gangway;
  private final String userPath;
  private final JvmOptions jvm;

  ProgramSearch(
      List<String> gangway,
      @Nullable String classPath,
      Map<String, String> environment,
      JvmOptions jvm) {
    this.gangway = gangway;
    this.userPath = classPath != null ? classPath : environment.getOrDefault("CLASSPATH", "");
    this.jvm = jvm;
  }

  Program find(String name, SourceCompiler compiler) throws IOException {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    if (lowerCase.endsWith(".java")) {
      return ofSource(file(name), compiler);
    }
    if (lowerCase.endsWith(".jar")) {
      return checked(ofJar(file(name)));
    }
    if (lowerCase.endsWith(".class")) {
      throw new IllegalArgumentException(
          "Name the class with its package and without .class, and give its folder with -cp: "
              + name);
    }
    return checked(ofClass(name));
  }

  /** Returns which package mpi a compiled program calls, if it tells. */
  @Nullable Dialect dialectOf(String name) throws IOException {
    Program program =
        name.toLowerCase(Locale.ROOT).endsWith(".jar") ? ofJar(file(name)) : ofClass(name);
    try (URLClassLoader loader = loaderOf(program)) {
      return Dialect.of(program.mainClass(), loader, MOST_CLASSES_READ);
    }
  }

  private Program ofClass(String name) throws IOException {
    List<String> entries = entries(userPath.isEmpty() ? "." : userPath);
    return new Program(name.replace('/', '.'), join(gangway, entries), List.of());
  }

  private static Path file(String name) throws IOException {
    Path file = Path.of(name);
    if (!Files.exists(file)) {
      throw new NoSuchFileException(name);
    }
    if (!Files.isRegularFile(file)) {
      throw new IOException(name + " is not a file");
    }
    return file;
  }

  private Program ofSource(Path source, SourceCompiler compiler) throws IOException {
    List<String> entries = entries(userPath);
    SourceCompiler.Compiled compiled =
        compiler.compile(source, join(gangway, entries), jvm.forCompiler());
    List<String> classPath = join(gangway, join(List.of(compiled.folder().toString()), entries));
    // As with java, the file's first class is run. One that has no main leaves it to the next.
    IllegalArgumentException refusal = null;
    for (String candidate : compiled.classes()) {
      try {
        return checked(new Program(candidate, classPath, List.of()));
      } catch (IllegalArgumentException e) {
        refusal = refusal == null ? e : refusal;
      }
    }
    throw refusal != null ? refusal : new IllegalArgumentException(source + " declares no class");
  }

  /** Unlike java -jar, this adds Gangway's jars and those of -cp. */
  private Program ofJar(Path jar) throws IOException {
    Attributes manifest;
    try (JarFile file = new JarFile(jar.toFile())) {
      manifest =
          Objects.requireNonNullElseGet(file.getManifest(), Manifest::new).getMainAttributes();
    } catch (ZipException e) {
      throw new IOException(jar + " is not a jar: " + e.getMessage(), e);
    }
    String mainClass = manifest.getValue(Attributes.Name.MAIN_CLASS);
    if (mainClass == null) {
      throw new IllegalArgumentException(
          "The manifest of " + jar + " has no Main-Class. Name the class: -cp " + jar + " CLASS");
    }
    List<String> options = new ArrayList<>();
    for (String key : List.of("Add-Exports", "Add-Opens")) {
      for (String target : Objects.toString(manifest.getValue(key), "").split(" ", -1)) {
        if (!target.isEmpty()) {
          options.add("--" + key.toLowerCase(Locale.ROOT) + "=" + target + "=ALL-UNNAMED");
        }
      }
    }
    List<String> own = join(List.of(jar.toAbsolutePath().toString()), entries(userPath));
    return new Program(mainClass.strip().replace('/', '.'), join(gangway, own), options);
  }

  /** Returns a class path's entries, with full paths, and with the jars for which a * stands. */
  private static List<String> entries(String classPath) throws IOException {
    List<String> entries = new ArrayList<>();
    for (String entry : classPath.isEmpty() ? new String[0] : classPath.split(":", -1)) {
      Path path = Path.of(entry.equals(".") ? "" : entry).toAbsolutePath();
      if (path.endsWith("*") && Files.isDirectory(path.resolveSibling(""))) {
        try (Stream<Path> files = Files.list(path.resolveSibling(""))) {
          files
              .map(Path::toString)
              .filter(file -> file.matches("(?si).*\\.jar"))
              .sorted()
              .forEach(entries::add);
        }
      } else {
        entries.add(path.toString());
      }
    }
    return entries;
  }

  private static List<String> join(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static URLClassLoader loaderOf(Program program) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : program.classPath()) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /** Loads the class, and runs none of its code. */
  private Program checked(Program program) throws IOException {
    String name = program.mainClass();
    try (URLClassLoader loader = loaderOf(program)) {
      if (!hasMain(Class.forName(name, false, loader))) {
        throw new IllegalArgumentException(
            name + " has no method public static void main(String[] args)");
      }
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(notFound(program), e);
    } catch (LinkageError e) {
      // With these, the ranks' JVMs can load what this one cannot.
      if (program.options().isEmpty() && !jvm.has("--|-p$|-Xbootclasspath|-javaagent|@")) {
        throw new IllegalArgumentException("Cannot load " + name + ": " + cause(e), e);
      }
    }
    return program;
  }

  private static boolean hasMain(Class<?> type) {
    List<Method> methods = new ArrayList<>(List.of(type.getMethods()));
    boolean lenient = Runtime.version().feature() >= LENIENT_MAIN;
    for (Class<?> owner = type; lenient && owner != null; owner = owner.getSuperclass()) {
      methods.addAll(List.of(owner.getDeclaredMethods()));
    }
    for (Method method : methods) {
      if (method.getName().equals("main") && method.getReturnType() == void.class) {
        boolean takesArguments =
            List.of(method.getParameterTypes()).equals(List.of(String[].class));
        int modifiers = method.getModifiers();
        if (lenient
            ? !Modifier.isPrivate(modifiers) && (takesArguments || method.getParameterCount() == 0)
            : takesArguments && Modifier.isStatic(modifiers)) {
          return true;
        }
      }
    }
    return false;
  }

  private String notFound(Program program) {
    String name = program.mainClass();
    List<String> searched = program.classPath().subList(gangway.size(), program.classPath().size());
    List<String> places =
        searched.stream()
            .map(entry -> Files.exists(Path.of(entry)) ? entry : entry + " (which does not exist)")
            .toList();
    String source = name.replace('.', '/') + ".java";
    return "There is no class "
        + name
        + " in "
        + String.join(", ", places)
        + ". "
        + (Files.exists(Path.of(source))
            ? "To compile and run its source, name " + source
            : "Give its folder or jar with -cp, and its name with its package");
  }

  private static String cause(LinkageError error) {
    String message = String.valueOf(error.getMessage());
    if (error instanceof UnsupportedClassVersionError) {
      return message + ". Set JAVA_HOME to the JDK that compiled it";
    }
    if (message.contains("wrong name")) {
      return message
          + ". Give the name with its package, and with -cp the folder above the package's";
    }
    return error instanceof NoClassDefFoundError
        ? "it needs " + message.replace('/', '.') + ". Add that class's jar or folder with -cp"
        : error.toString();
  }
}
