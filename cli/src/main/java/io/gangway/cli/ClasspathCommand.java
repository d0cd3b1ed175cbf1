package io.gangway.cli;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints the jars of the distribution that a job needs. */
@Command(
    name = "classpath",
    description = "Print the class path that a job needs, the mpi package included.",
    footer = {"", "Example: mpirun -n 4 java -cp \"$(gangway classpath):.\" Main"})
final class ClasspathCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init") // picocli sets it.
  @Spec
  private CommandSpec spec;

  @Option(names = "--mpj", description = "Make the mpi package that of MPJ Express and mpiJava.")
  private boolean mpj;

  @Override
  public Integer call() throws IOException {
    List<String> jars = mpj ? Distribution.mpjJars() : Distribution.jobJars();
    spec.commandLine().getOut().println(String.join(File.pathSeparator, jars));
    return ExitCode.OK;
  }
}
