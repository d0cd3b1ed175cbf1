package io.gangway.cli;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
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

  @Override
  public Integer call() throws IOException {
    spec.commandLine().getOut().println(String.join(File.pathSeparator, Distribution.jobJars()));
    return ExitCode.OK;
  }
}
