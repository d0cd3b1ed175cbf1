package io.gangway.internal.job;

import io.gangway.internal.tuning.Setting;
import io.gangway.tuning.Tuning;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What each library's MPI_T does not say of itself, with the versions and the reasons. */
public final class VariableQuirks {
  /** Open MPI 4 and 5 ignore every forced collective algorithm unless this is true at init. */
  public static final String DYNAMIC_RULES = "coll_tuned_use_dynamic_rules";

  private static final String COLLECTIVE =
      "I?(NEIGHBOR_)?(BARRIER|BCAST|(ALL)?GATHERV?|SCATTERV?|ALLTOALL[VW]?|(ALL)?REDUCE|(EX)?SCAN)";

  /**
   * MPICH 4 and 5 and MVAPICH 4 accept any write at any time, but read most variables only in
   * MPI_Init, and a buffer size that changes afterwards makes them overrun the buffer. These are
   * read at each call.
   */
  private static final Pattern MPICH_LIVE =
      Pattern.compile(
          "MPIR_CVAR_(?!.*(SHM|INTRANODE|NUM_CELLS|TREE_TYPE|BUFFER))("
              + COLLECTIVE
              + "_.*|DEVICE_COLLECTIVES|COLLECTIVE_FALLBACK|POLLS_BEFORE_YIELD|.*_ERROR_STACK"
              + "|CH4_IPC_(CMA|XPMEM|GPU)_P2P_THRESHOLD)");

  /** Open MPI 4 and 5 accept writes to their transports' sizes too, with the same danger. */
  private static final Pattern OPEN_MPI_LIVE =
      Pattern.compile(
          "mpi_(param_check|no_free_handles|show_\\w+_leaks)|(mpi|opal)_abort_\\w+"
              + "|coll_libnbc_\\w+_algorithm");

  /** Open MPI 4 and 5 choose and configure these components for each new object. */
  private static final Pattern OPEN_MPI_PER_OBJECT =
      Pattern.compile("(coll|topo|osc|io|fs|fcoll|fbtl|sharedfp)_(?!base_verbose|libnbc_)\\w+");

  private static final Pattern CHOICE = Pattern.compile("(?m)^\\s*(\\w+)\\s+- ");

  /**
   * MPICH 4.0 joins a description's lines with nothing between them, so each choice's name follows
   * the last word of the line before. These are all such words.
   */
  private static final Pattern JOINED_CHOICE =
      Pattern.compile(
          "(?:algorithms(?=sched)|algorithm|Tree|Allgather(?=s)|phase|receives|collectives"
              + "|primitives|(?:bcast|allreduce|reduce|barrier)(?=mpir)|error(?=print)|(?<=[).]))"
              + "(\\w+)\\s+- ");

  private VariableQuirks() {}

  /** Tells whether the library still looks at a variable once MPI runs. */
  public static boolean isReadAfterInit(String library, String name) {
    if (name.startsWith(Setting.MPICH_PREFIX)) {
      return MPICH_LIVE.matcher(name).matches();
    }
    return !isOpenMpi(library) || OPEN_MPI_LIVE.matcher(name).matches() || isPerObject(name);
  }

  /** Tells whether only objects that are created later see a variable's new value. */
  public static boolean isPerObject(String name) {
    return OPEN_MPI_PER_OBJECT.matcher(name).matches();
  }

  /** Tells whether the library ignores a variable because {@link #DYNAMIC_RULES} is false. */
  public static boolean isIgnored(String name, Tuning tuning) {
    return name.matches("coll_tuned_\\w+_algorithm(_\\w+)?|coll_tuned_dynamic_rules_filename")
        && tuning.findControlVariable(DYNAMIC_RULES).filter(v -> !v.read().asBoolean()).isPresent();
  }

  /** Tells whether a library, by its name and version, is Open MPI. */
  public static boolean isOpenMpi(String library) {
    return library.startsWith("Open MPI");
  }

  /**
   * Returns an integer variable's choices. MPICH 4 and 5 and MVAPICH 4 offer no MPI_T enumeration;
   * their build numbers the "name - meaning" lines of the description from 0.
   */
  public static Map<String, Long> describedChoices(String name, String description) {
    Map<String, Long> choices = new LinkedHashMap<>();
    boolean joined = description.indexOf('\n') < 0;
    Matcher choice = (joined ? JOINED_CHOICE : CHOICE).matcher(description);
    while (name.startsWith(Setting.MPICH_PREFIX) && choice.find()) {
      choices.put(choice.group(1), (long) choices.size());
    }
    if (joined && choices.size() != description.split("\\w\\s+- ", -1).length - 1) {
      return Map.of(); // A choice that was missed would shift the numbers of those after it.
    }
    // A flag may describe its two values in the same way, and so may a number its meanings.
    boolean named = choices.keySet().stream().anyMatch(key -> !key.matches("true|false|\\d+"));
    return named ? choices : Map.of();
  }

  /** Returns the environment variables through which a user can set a variable; usual first. */
  public static List<String> environmentNames(String library, String name) {
    if (isOpenMpi(library)) {
      // Open MPI 5 renamed vader to sm, and takes both names.
      String usual = Setting.OPEN_MPI_PREFIX + name;
      return List.of(
          usual,
          usual.replace("_btl_vader_", "_btl_sm_"),
          usual.replace("_btl_sm_", "_btl_vader_"));
    }
    if (!name.startsWith(Setting.MPICH_PREFIX)) {
      return List.of(name);
    }
    String bare = name.substring(Setting.MPICH_PREFIX.length());
    String third = library.startsWith("MVAPICH") ? "MVP_" : "MPIR_PARAM_";
    return List.of(name, "MPICH_" + bare, third + bare);
  }

  /**
   * Tells whether binding a performance variable would crash. Open MPI 4 lists PSM2's, and calls
   * into PSM2 for them, though PSM2 was never started. It starts only under the cm layer, and the
   * layers that lose the selection withdraw their variables.
   */
  public static boolean crashesWhenBound(String name, Tuning tuning) {
    return name.startsWith("mtl_psm2_")
        && (tuning.findControlVariable("pml_ob1_priority").isPresent()
            || tuning.findControlVariable("pml_cm_priority").isEmpty());
  }

  /**
   * Tells whether a control variable must be neither read nor written. Open MPI 5.0 keeps this one
   * in the stack frame of a function that has returned.
   */
  public static boolean hasNoStorage(String name) {
    return name.equals("mpi_ft_verbose");
  }

  /**
   * Tells whether writing a performance variable would crash. Open MPI 4 and 5 call these writable,
   * but give them no function that writes, and take an offset for their address.
   */
  public static boolean crashesWhenWritten(String name) {
    return name.startsWith("osc_rdma_");
  }
}
