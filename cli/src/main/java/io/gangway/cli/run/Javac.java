package io.gangway.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles a file, and those in its package and its source tree that it uses. */
final class Javac extends ForwardingJavaFileManager<StandardJavaFileManager> {
  /** The file's top-level classes, and the text of every file that was read, by its path. */
  record Result(List<String> classes, Map<String, String> sources) {}

  private final Map<String, String> texts = new TreeMap<>();
  private final Path main;
  private String mainPackage = "";

  private Javac(StandardJavaFileManager files, Path main) {
    super(files);
    this.main = main;
  }

  static Result compile(
      Path source, List<String> classPath, List<String> userOptions, Path output, PrintWriter err)
      throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);
    try (Javac javac = new Javac(files, source)) {
      files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(output));
      files.setLocationFromPaths(
          StandardLocation.CLASS_PATH, classPath.stream().map(Path::of).toList());
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
      // A debugger needs -g, and linking the default string concatenation slows every rank's start.
      List<String> options =
          new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source", "-XDstringConcat=inline"));
      options.addAll(userOptions);
      Source unit = javac.new Source(source, "");
      unit.getCharContent(false); // An unreadable file gets our message rather than the compiler's.
      JavacTask task = (JavacTask) compiler.getTask(err, javac, null, options, null, List.of(unit));
      // Only the compilation itself reports errors, so that none is shown twice.
      List<String> classes =
          javac.declaredIn(
              (JavacTask) compiler.getTask(err, javac, unused -> {}, options, null, List.of(unit)));
      boolean compiled = task.call();
      err.flush();
      if (!compiled) {
        throw new IOException(source + " does not compile, so no rank was started");
      }
      return new Result(classes, javac.texts);
    }
  }

  private List<String> declaredIn(JavacTask task) throws IOException {
    List<String> classes = new ArrayList<>();
    for (CompilationUnitTree unit : task.parse()) {
      mainPackage = Objects.toString(unit.getPackageName(), "");
      for (Tree declaration : unit.getTypeDecls()) {
        if (declaration instanceof ClassTree type) {
          classes.add(qualified(mainPackage, type.getSimpleName().toString()));
        }
      }
    }
    return classes;
  }

  private static String qualified(String packageName, String name) {
    return packageName.isEmpty() ? name : packageName + "." + name;
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
      throws IOException {
    if (location != StandardLocation.SOURCE_PATH) {
      return super.list(location, packageName, kinds, recurse);
    }
    Path folder = main.toAbsolutePath().normalize().resolveSibling("");
    if (!packageName.equals(mainPackage)) {
      // A file that does not lie in its package's folder has no source tree.
      if (!mainPackage.isEmpty()) {
        Path own = Path.of(mainPackage.replace('.', '/'));
        if (!folder.endsWith(own)) {
          return List.of();
        }
        folder = folder.resolve("../".repeat(own.getNameCount())).normalize();
      }
      folder = folder.resolve(packageName.replace('.', '/'));
    }
    if (!Files.isDirectory(folder) || !Files.isReadable(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(".java") && !file.endsWith("module-info.java"))
          .<JavaFileObject>map(file -> new Source(file, packageName))
          .toList();
    }
  }

  @Override
  public String inferBinaryName(Location location, JavaFileObject file) {
    return file instanceof Source source
        ? source.binaryName
        : super.inferBinaryName(location, file);
  }

  @Override
  public boolean contains(Location location, FileObject file) throws IOException {
    return file instanceof Source
        ? location == StandardLocation.SOURCE_PATH
        : super.contains(location, file);
  }

  private final class Source extends SimpleJavaFileObject {
    private final Path file;
    private final String binaryName;

    Source(Path file, String packageName) {
      super(file.toUri(), Kind.SOURCE);
      this.file = file;
      this.binaryName =
          qualified(packageName, String.valueOf(file.getFileName()).replaceFirst("\\.java$", ""));
    }

    @Override
    public String getName() {
      return file.toString();
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
      String key = file.toAbsolutePath().toString();
      String text = texts.get(key);
      if (text == null) {
        text = SourceText.read(file);
        texts.put(key, text);
      }
      return text;
    }

    /** As with java, the file that is run need not be named after its class. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return (file.equals(main) && !simpleName.endsWith("-info"))
          || super.isNameCompatible(simpleName, kind);
    }
  }
}
