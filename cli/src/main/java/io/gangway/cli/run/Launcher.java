package io.gangway.cli.run;

import io.gangway.bridge.load.Vendors;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A program that starts ranks, and what it has to be told. What the user has told it, stands. */
sealed interface Launcher {
  Path program();

  /** Returns the variable in which a process finds its rank before MPI has started. */
  String rankVariable();

  /**
   * Returns the options that come before the user's own.
   *
   * @param variables the job's variables, to which this may add
   */
  List<String> options(Request request, Layout layout, Variables variables);

  default Layout layout(Request request, Map<String, String> environment) {
    return Layout.of(request, environment, Runtime.getRuntime().availableProcessors());
  }

  /** Open MPI's mpirun. Version 4 reads OMPI_ variables where 5 reads PRTE_ ones. */
  record OpenMpi(Path program, boolean asRoot) implements Launcher {
    private static final String LIST = "OMPI_MCA_mca_base_env_list";
    private static final String MAPPING =
        "map-by|bind-to|cpu-(set|list)|cpus-per-(proc|rank)|rankfile|rf";
    private static final Pattern BINDING_SETTING =
        Pattern.compile(".*(binding_policy|mapping_policy|cpu_(set|list)).*");

    @Override
    public String rankVariable() {
      return "OMPI_COMM_WORLD_RANK";
    }

    @Override
    public List<String> options(Request request, Layout layout, Variables variables) {
      List<String> options = new ArrayList<>(List.of("-n", String.valueOf(request.ranks())));
      if (asRoot && !request.tellsLauncher("allow-run-as-root")) {
        options.add("--allow-run-as-root");
      }
      // It counts cores or a scheduler's tasks, so it refuses even jobs that have a processor each.
      if (layout.nodes() > 0
          && request.launcherArguments().stream()
              .noneMatch(word -> word.matches("(?i).*oversubscribe.*"))) {
        options.add("--oversubscribe");
      }
      // It would bind the ranks of a small job, with all their threads, to one core each.
      if (!request.tellsLauncher(MAPPING)
          && Stream.concat(variables.names().stream(), request.launcherArguments().stream())
              .noneMatch(BINDING_SETTING.asMatchPredicate())) {
        options.addAll(List.of("--bind-to", "none"));
      }
      if (request.tagOutput()) {
        options.add("--tag-output");
      }
      forward(variables, options);
      return options;
    }

    /** Only the variables that it is told of reach other hosts, and it refuses -x beside a list. */
    private static void forward(Variables variables, List<String> options) {
      String list = variables.get(LIST);
      String delimiter = variables.get(LIST + "_delimiter");
      for (String name : variables.forRanks()) {
        if (list == null) {
          options.addAll(List.of("-x", name));
        } else {
          list += (delimiter == null ? ";" : delimiter) + name;
          variables.set(LIST, list);
        }
      }
    }
  }

  /** The launcher of MPICH, MVAPICH and Intel MPI. It passes all variables on. */
  record Hydra(Path program) implements Launcher {
    @Override
    public String rankVariable() {
      return "PMI_RANK";
    }

    @Override
    public List<String> options(Request request, Layout layout, Variables variables) {
      if (Vendors.isIntel(program)
          && layout.nodes() > 0
          && variables.names().stream().noneMatch(name -> name.startsWith("I_MPI_PIN"))) {
        variables.set("I_MPI_PIN", "off");
      }
      List<String> options = new ArrayList<>(List.of("-n", String.valueOf(request.ranks())));
      if (request.tagOutput()) {
        options.add(0, "-prepend-rank");
      }
      return options;
    }
  }

  /**
   * Slurm's srun, which belongs to no MPI.
   *
   * @param plugin what --mpi= must be, or null for the site's default
   * @param library what the ranks must load, or null for their own search
   */
  record Srun(Path program, @Nullable String plugin, @Nullable Path library) implements Launcher {
    private static final String DAY_IN_SECONDS = "86400";

    @Override
    public String rankVariable() {
      return "SLURM_PROCID";
    }

    @Override
    public Layout layout(Request request, Map<String, String> environment) {
      return Layout.inSlurm(
          request.ranks(), environment, Runtime.getRuntime().availableProcessors());
    }

    /** Of two equal options srun takes the later, which is the user's. */
    @Override
    public List<String> options(Request request, Layout layout, Variables variables) {
      List<String> options = new ArrayList<>(List.of("--ntasks=" + request.ranks()));
      if (request.ranks() < layout.nodes()) {
        options.add("--nodes=" + request.ranks());
      }
      if (layout.isCrowded()) {
        options.add("--overcommit");
      }
      // Since Slurm 22.05, srun does not always inherit this.
      if (layout.cpusPerRank() > 0) {
        options.add("--cpus-per-task=" + layout.cpusPerRank());
      }
      if (plugin != null && variables.get("SLURM_MPI_TYPE") == null) {
        options.add("--mpi=" + plugin);
      }
      options.addAll(
          List.of("--export=ALL", "--input=0", "--kill-on-bad-exit=1", "--quit-on-interrupt"));
      // The shell of "srun --pty bash" is a step that holds the allocation's processors.
      if (variables.get("SLURM_STEP_NUM_TASKS") != null) {
        options.add("--overlap");
      }
      if (request.tagOutput()) {
        options.add("--label");
      }
      if (library != null) {
        variables.setUnlessGiven("GANGWAY_LIBMPI", library.toString());
      }
      // The others wait in MPI_Init for the suspended rank, by default for five minutes.
      if (request.debugRank() != null) {
        variables.setUnlessGiven("SLURM_PMIX_TIMEOUT", DAY_IN_SECONDS);
      }
      return options;
    }
  }
}
