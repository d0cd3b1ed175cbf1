package io.gangway.cli.tune.rules;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import io.gangway.cli.tune.rules.RuleSet.RuleFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The JSON selection trees of MPICH and MVAPICH. The device's tree chooses between its own code for
 * shared memory and the general algorithms, and the general tree chooses among those. A file
 * replaces a whole tree, so the rules go into the library's own, which it holds as text.
 *
 * @param device null if the library's device has no tree
 * @param gathers whether its tree for shared memory sends every allreduce that it can to one
 *     algorithm
 */
record MpichDialect(
    int ranks,
    List<Algorithm> offered,
    JsonObject general,
    @Nullable JsonObject device,
    boolean gathers)
    implements Dialect {
  private static final Pattern TREE = Pattern.compile("\\{\\s*\"collective=[^\\x00]+");
  private static final String ALGORITHM = "algorithm=MPIR_";
  private static final int PAGE_BYTES = 4096;

  private static final String GATHERS =
      "\"collective=allreduce\":{\"comm_type=intra\":{\"is_multi_threaded=no\":{\"is_commutative=yes\":"
          + "{\"algorithm=MPIDI_POSIX_mpi_allreduce_release_gather\":{}}}}}";

  /**
   * Makes the same choice as that branch, under the same conditions, without a search. That saves a
   * short allreduce more than the test of its size costs.
   */
  private static final Map<String, String> GATHER_AT_ONCE =
      Map.of("MPIR_CVAR_ALLREDUCE_POSIX_INTRA_ALGORITHM", "release_gather");

  /** Reads the trees, and the names of the algorithms, from the library's file. */
  static MpichDialect read(Site site) throws IOException {
    return of(site, new String(Files.readAllBytes(site.file()), ISO_8859_1));
  }

  static MpichDialect of(Site site, String library) {
    JsonObject general = null;
    JsonObject device = null;
    boolean gathers = false;
    for (Matcher found = TREE.matcher(library); found.find(); ) {
      if (found.group().contains(ALGORITHM + "Allreduce_")) {
        general = JsonParser.parseString(found.group()).getAsJsonObject();
      } else if (found.group().contains("composition=")) {
        device = JsonParser.parseString(found.group()).getAsJsonObject();
      } else {
        gathers |= found.group().replaceAll("\\s", "").contains(GATHERS);
      }
    }
    if (general == null) {
      throw new UnsupportedOperationException(
          site.library()
              + " takes no rules that choose a collective's algorithm by size. Tune a job of your"
              + " own instead, without --collectives");
    }
    List<Algorithm> offered = new ArrayList<>();
    for (Collective collective : Collective.values()) {
      for (String entry : known(collective, site.ranks())) {
        String name = entry.split(" ", -1)[0];
        String prefix =
            ALGORITHM + collective.title() + (name.equals("nb") ? "_allcomm_" : "_intra_");
        // These abort on fewer items than the largest power of two among the ranks.
        int least = name.contains("reduce_scatter") ? Integer.highestOneBit(site.ranks()) : 0;
        if (library.contains(prefix + name + "\0")) {
          offered.add(new Algorithm(collective, name, prefix + entry, least));
        }
      }
    }
    return new MpichDialect(site.ranks(), offered, general, device, gathers);
  }

  /**
   * The algorithms whose limits are known, each with all of its parameters. The library checks no
   * limit for an algorithm that a tree names, and gives a parameter no default.
   */
  private static List<String> known(Collective collective, int ranks) {
    return switch (collective) {
      case ALLREDUCE ->
          List.of(
              "reduce_scatter_allgather",
              "recursive_doubling",
              "ring",
              "recexch k=4 single_phase_recv=0",
              "k_reduce_scatter_allgather k=4 single_phase_recv=0",
              "tree tree_type=knomial_1 k=2 chunk_size=131072 buffer_per_child=0",
              "recursive_multiplying k=4",
              "nb");
      case BCAST ->
          List.of(
              "binomial",
              "scatter_ring_allgather",
              "scatter_recursive_doubling_allgather",
              "tree tree_type=knomial_1 k=4 is_non_blocking=1",
              "pipelined_tree tree_type=kary k=2 is_non_blocking=1 chunk_size=131072 recv_pre_posted=0",
              "nb");
      case REDUCE -> List.of("binomial", "reduce_scatter_gather", "nb");
      case ALLTOALL -> List.of("scattered", "pairwise", "brucks", "k_brucks k=4", "nb");
      case ALLGATHER ->
          List.of(
              "ring",
              Integer.bitCount(ranks) == 1
                  ? "recursive_doubling"
                  : "recexch_halving k=2 single_phase_recv=0",
              "brucks",
              "recexch_doubling k=4 single_phase_recv=0",
              "osu_direct",
              "k_brucks k=4",
              "nb");
      case BARRIER -> List.of("dissemination", "k_dissemination k=2", "recexch k=2", "nb");
    };
  }

  @Override
  public List<Algorithm> algorithms(Collective collective) {
    return offered.stream().filter(algorithm -> algorithm.collective() == collective).toList();
  }

  @Override
  public boolean reaches(Collective collective, Form form) {
    return form != Form.ORDERED && !(collective == Collective.ALLTOALL && form == Form.IN_PLACE);
  }

  @Override
  public RuleSet translate(List<Rule> rules) {
    JsonObject newGeneral = general.deepCopy();
    JsonObject newDevice = device == null ? null : device.deepCopy();
    for (Collective collective : Collective.values()) {
      List<Rule> own = Rule.of(collective, rules);
      String bypass = bypass(collective);
      if (!own.isEmpty()) {
        new Graft(collective, ranks, own, Algorithm::code).into(newGeneral);
        if (newDevice != null && bypass != null) {
          String leaf = "composition=MPIDI_" + collective.title() + "_intra_composition_" + bypass;
          new Graft(collective, ranks, own, algorithm -> leaf).into(newDevice);
        }
      }
    }
    List<RuleFile> files = new ArrayList<>();
    if (!newGeneral.equals(general)) {
      files.add(file("MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE", ".coll.json", newGeneral));
    }
    if (newDevice != null && !newDevice.equals(device)) {
      files.add(file("MPIR_CVAR_CH4_COLL_SELECTION_TUNING_JSON_FILE", ".ch4.json", newDevice));
    }
    boolean spares = gathers && !Rule.of(Collective.ALLREDUCE, rules).isEmpty();
    return new RuleSet(spares ? GATHER_AT_ONCE : Map.of(), files);
  }

  /** Returns the composition that leaves a call to the general tree, unless that is the default. */
  private static @Nullable String bypass(Collective collective) {
    return switch (collective) {
      case ALLREDUCE, BARRIER -> "beta";
      case BCAST, REDUCE -> "gamma";
      case ALLTOALL, ALLGATHER -> null;
    };
  }

  /** The library maps the file and reads up to a zero byte, which a full last page would lack. */
  private static RuleFile file(String variable, String suffix, JsonObject tree) {
    String text = tree + "\n";
    return new RuleFile(variable, suffix, text.length() % PAGE_BYTES == 0 ? text + "\n" : text);
  }
}
