package io.gangway.bridge.load;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the variables that Open MPI's mpirun gives to the ranks on its own host and to no others.
 * Only those ranks can tell, by mpirun's command line; the others see no sign of what they lack.
 */
public final class Forwarding {
  private Forwarding() {}

  /** On one rank of mpirun's host, returns a sentence on those of the variables that stay there. */
  public static @Nullable String warning(Collection<String> variables) {
    return warning(Launch.current(), variables);
  }

  static @Nullable String warning(Launch launch, Collection<String> variables) {
    if (variables.isEmpty() || !isFirstRankOfMpirun(launch) || !spansHosts(launch)) {
      return null;
    }
    List<String> arguments = launch.daemonFile("cmdline");
    // Slurm starts mpirun's daemons with every variable, and a file of options may name any.
    if (launch.variable("SLURM_JOB_ID") != null
        || arguments.stream().anyMatch(word -> word.matches("--?(app|tune|am)"))) {
      return null;
    }
    List<String> inherited = launch.daemonFile("environ");
    Set<String> kept = new TreeSet<>();
    for (String name : variables) {
      if (inherited.stream().anyMatch(entry -> entry.startsWith(name + "="))
          && !isListed(launch, name)
          && !isExported(launch, arguments, name)) {
        kept.add(name);
      }
    }
    return kept.isEmpty()
        ? null
        : "Open MPI's mpirun passes "
            + String.join(", ", kept)
            + " only to the ranks on its own host, and this job has others. "
            + cure(kept);
  }

  /** Returns the sentence that tells how to pass variables on. */
  public static String cure(Collection<String> variables) {
    return "To reach every rank, give mpirun: -x " + String.join(" -x ", variables);
  }

  private static boolean isFirstRankOfMpirun(Launch launch) {
    Path program = launch.program();
    return program != null
        && Vendors.OPEN_MPI_HEADS.contains(Folders.name(program))
        && "0".equals(launch.variable("OMPI_COMM_WORLD_LOCAL_RANK"));
  }

  private static boolean spansHosts(Launch launch) {
    String here = launch.variable("OMPI_COMM_WORLD_LOCAL_SIZE");
    return here != null && !here.equals(launch.variable("OMPI_COMM_WORLD_SIZE"));
  }

  /** Ranks get this list in their environment, even if it comes from a parameter file. */
  private static boolean isListed(Launch launch, String name) {
    String list = launch.variable("OMPI_MCA_mca_base_env_list");
    return list != null && List.of(list.split("\\W+", -1)).contains(name);
  }

  /** Open MPI 4 has no wildcard, and its -x holds only for the program that it precedes. */
  private static boolean isExported(Launch launch, List<String> arguments, String name) {
    boolean version4 = String.valueOf(launch.program()).endsWith("/orterun");
    boolean exported = false;
    for (int i = 1; i < arguments.size(); i++) {
      String word = arguments.get(i);
      if (version4 && word.equals(":")) {
        if (!exported) {
          return false;
        }
        exported = false;
      } else if (arguments.get(i - 1).matches("--?x")) {
        boolean wildcard = !version4 && word.endsWith("*");
        exported |=
            word.split("=", -1)[0].equals(name)
                || (wildcard && name.startsWith(word.substring(0, word.length() - 1)));
      }
    }
    return exported;
  }
}
