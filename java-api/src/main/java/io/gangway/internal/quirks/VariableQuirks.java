package io.gangway.internal.quirks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What each library's MPI_T does not say of itself, with the versions and the reasons. */
public final class VariableQuirks {
  public static final String OPEN_MPI_PREFIX = "OMPI_MCA_";
  public static final String MPICH_PREFIX = "MPIR_CVAR_";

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
  public static boolean isReadAfterInit(String name) {
    if (Vendor.load().name.equals(Versions.INTEL.library())) {
      // It has MPICH's names for variables of its own, and no source tells when it reads them.
      return false;
    }
    if (name.startsWith(MPICH_PREFIX)) {
      return MPICH_LIVE.matcher(name).matches();
    }
    return !Vendor.load().isOpenMpi() || OPEN_MPI_LIVE.matcher(name).matches() || isPerObject(name);
  }

  /** Tells whether only objects that are created later see a variable's new value. */
  public static boolean isPerObject(String name) {
    return OPEN_MPI_PER_OBJECT.matcher(name).matches();
  }

  /** Tells whether the library ignores a variable while {@link #DYNAMIC_RULES} is false. */
  public static boolean needsDynamicRules(String name) {
    return name.matches("coll_tuned_\\w+_algorithm(_\\w+)?|coll_tuned_dynamic_rules_filename");
  }

  /** Tells whether only the library's blocking collectives look at a variable. */
  public static boolean isForBlockingCollectives(String name) {
    return needsDynamicRules(name)
        || name.matches("MPIR_CVAR_(?!I)" + COLLECTIVE + "_\\w*ALGORITHM");
  }

  /** Tells whether a setting names a file of rules, which Open MPI silently does without. */
  public static boolean namesRulesFile(String name) {
    return name.matches(".*(_dynamic_rules_filename|_TUNING_JSON_FILE(_GPU)?|_JSON_TUNING_FILE)");
  }

  /** Returns a variable that can be set to its own value with no harm. */
  public static String harmless() {
    return Vendor.load().isOpenMpi() ? "mpi_param_check" : "MPIR_CVAR_PRINT_ERROR_STACK";
  }

  /** Tells whether an environment variable is MVAPICH2's own, and the library is another. */
  public static boolean isForeign(String environmentName) {
    return environmentName.startsWith("MV2_") && !Vendor.load().name.startsWith("MVAPICH");
  }

  /** Returns a sentence, led by a space, if a name belongs to the other family; else nothing. */
  public static String familyHint(String name) {
    if (Vendor.load().isOpenMpi()) {
      return name.startsWith(MPICH_PREFIX) ? " The name is for MPICH or MVAPICH." : "";
    }
    boolean foreign = name.matches("(btl|pml|mtl|coll|osc|smsc|opal|ompi|mpi)(_.*)?");
    return foreign ? " The name is for Open MPI." : "";
  }

  /**
   * Returns an integer variable's choices. MPICH 4 and 5 and MVAPICH 4 offer no MPI_T enumeration;
   * their build numbers the "name - meaning" lines of the description from 0.
   */
  public static Map<String, Long> describedChoices(String name, String description) {
    Map<String, Long> choices = new LinkedHashMap<>();
    boolean joined = description.indexOf('\n') < 0;
    Matcher choice = (joined ? JOINED_CHOICE : CHOICE).matcher(description);
    while (name.startsWith(MPICH_PREFIX) && choice.find()) {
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
  public static List<String> environmentNames(String name) {
    if (Vendor.load().isOpenMpi()) {
      // Open MPI 5 renamed vader to sm, and takes both names.
      String usual = OPEN_MPI_PREFIX + name;
      return List.of(
          usual,
          usual.replace("_btl_vader_", "_btl_sm_"),
          usual.replace("_btl_sm_", "_btl_vader_"));
    }
    if (!name.startsWith(MPICH_PREFIX)) {
      return List.of(name);
    }
    String bare = name.substring(MPICH_PREFIX.length());
    String third =
        switch (Vendor.load().name) {
          case "MVAPICH" -> "MVP_";
          case "MVAPICH2" -> "MV2_";
          default -> "MPIR_PARAM_";
        };
    return List.of(name, "MPICH_" + bare, third + bare);
  }
}
