package io.gangway.bridge.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** MPI installations as empty files, and a chain of parent processes as /proc shows it. */
final class FakeMachine {
  private final Path root;
  private int terminal;
  private String arguments = "";
  private String variables = "";

  FakeMachine(Path root) throws IOException {
    this.root = root.toRealPath();
  }

  Path path(String name) {
    return root.resolve(name);
  }

  /** Creates an executable file. */
  Path file(String name, String content) throws IOException {
    Files.createDirectories(path(name).getParent());
    Files.writeString(path(name), content);
    return Files.setPosixFilePermissions(path(name), PosixFilePermissions.fromString("rwx------"));
  }

  void files(String... names) throws IOException {
    for (String name : names) {
      file(name, "");
    }
  }

  Path link(String name, String target) throws IOException {
    Files.createDirectories(path(name).getParent());
    return Files.createSymbolicLink(path(name), path(target));
  }

  /** Installs both families in one prefix, with Open MPI as the default alternative. */
  void debian() throws IOException {
    files("usr/bin/orterun", "usr/bin/mpiexec.hydra", "usr/bin/hydra_pmi_proxy");
    files("usr/lib/libmpi.so.40", "usr/lib/libmpich.so.12");
    link("usr/lib/libmpi.so", "usr/lib/libmpi.so.40");
    link("usr/bin/mpirun.openmpi", "usr/bin/orterun");
    link("usr/bin/mpirun.mpich", "usr/bin/mpiexec.hydra");
    link("etc/alternatives/mpirun", "usr/bin/mpirun.openmpi");
    link("usr/bin/mpirun", "etc/alternatives/mpirun");
    link("bin", "usr/bin");
  }

  void attachTerminal() {
    terminal = 34816;
  }

  /** Sets the command line and the environment of the parents, each as words. */
  void startParentsWith(String commandLine, String environment) {
    arguments = commandLine.replace(' ', '\0');
    variables = environment.replace(' ', '\0');
  }

  /** Returns the launch of a JVM with these parents, nearest first. */
  Launch launch(Map<String, String> environment, String... parents) throws IOException {
    Path proc = Files.createTempDirectory(root, "proc");
    for (int i = 0; i <= parents.length; i++) {
      Path program = path(i == 0 ? "jdk/bin/java" : parents[i - 1]);
      Path process = Files.createDirectory(proc.resolve(i == 0 ? "self" : String.valueOf(i)));
      int parent = i == parents.length ? 0 : i + 1;
      Files.writeString(
          process.resolve("stat"),
          i + " (" + program.getFileName() + ") S " + parent + " 7 7 " + terminal + " -1");
      Files.createSymbolicLink(process.resolve("exe"), program);
      Files.writeString(process.resolve("cmdline"), arguments);
      Files.writeString(process.resolve("environ"), variables);
    }
    return Launch.of(environment, proc);
  }
}
