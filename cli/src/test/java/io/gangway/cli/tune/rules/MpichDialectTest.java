package io.gangway.cli.tune.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.gangway.cli.tune.probe.Collective;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MpichDialectTest {
  private static final String TREE =
      """
      {"collective=allreduce": {"comm_type=intra": {
         "comm_size<4": {"avg_msg_size<100": {"algorithm=MPIR_Allreduce_a": {}},
                         "avg_msg_size=any": {"algorithm=MPIR_Allreduce_b": {}}},
         "comm_size=pow2": {"algorithm=MPIR_Allreduce_c": {}},
         "comm_size<=6": {"algorithm=MPIR_Allreduce_d": {}},
         "comm_size=any": {"algorithm=MPIR_Allreduce_e": {}}}},
       "collective=alltoall": {"comm_type=intra": {
         "is_sendbuf_inplace=yes": {"algorithm=MPIR_Alltoall_f": {}},
         "is_sendbuf_inplace=no": {"algorithm=MPIR_Alltoall_g": {}}}},
       "collective=allgather": {"comm_type=intra": {"algorithm=MPIR_Allgather_h": {}}}}
      """;

  private static final String NAMES =
      "algorithm=MPIR_Allreduce_intra_reduce_scatter_allgather\0algorithm=MPIR_Allreduce_intra_recexch\0"
          + "algorithm=MPIR_Alltoall_intra_pairwise\0algorithm=MPIR_Allgather_intra_ring\0"
          + "algorithm=MPIR_Allreduce_intra_ring_of_another_kind\0";

  private static MpichDialect dialect(int ranks, String library) {
    return MpichDialect.of(new Site("MPICH 9", Path.of(""), ranks, Map.of()), library);
  }

  /** A call, which walks a tree as the library does. */
  private record Call(Collective collective, int ranks, long bytes, boolean plain) {
    String leaf(JsonObject node) {
      String key = node.keySet().stream().filter(this::meets).findFirst().orElseThrow();
      return key.startsWith("algorithm=") ? key : leaf(node.getAsJsonObject(key));
    }

    private boolean meets(String key) {
      String[] words = key.split("<=?|=", 2);
      if (words[1].matches("\\d+")) {
        long size = words[0].startsWith("avg") ? bytes : bytes * ranks;
        // The widest items give the least count for a size.
        long count = (bytes + 31) / 32;
        long value = words[0].equals("comm_size") ? ranks : words[0].equals("count") ? count : size;
        return value < Long.parseLong(words[1]) + (key.contains("<=") ? 1 : 0);
      }
      return switch (key) {
        case "comm_size=pow2" -> Integer.bitCount(ranks) == 1;
        case "count<pow2" -> bytes / 8 < Integer.highestOneBit(ranks);
        case "is_op_built_in=yes", "is_sendbuf_inplace=no" -> plain;
        case "is_op_built_in=no", "is_sendbuf_inplace=yes" -> !plain;
        default -> !words[0].equals("collective") || words[1].equals(collective.word());
      };
    }
  }

  @Test
  void everyCallOutsideARuleKeepsTheLibrarysChoice() {
    Random random = new Random(18);
    JsonObject usual = JsonParser.parseString(TREE).getAsJsonObject();
    for (int trial = 0; trial < 200; trial++) {
      int ranks = 2 + trial % 8;
      MpichDialect dialect = dialect(ranks, TREE + "\0" + NAMES);
      Algorithm algorithm = dialect.offered().get(random.nextInt(dialect.offered().size()));
      long from = 1L + random.nextInt(60);
      long second = from + 20 + random.nextInt(2) * 30L;
      List<Rule> rules =
          List.of(
              new Rule(algorithm, second, random.nextBoolean() ? Rule.ENDLESS : 150),
              new Rule(algorithm, from, from + 20));
      String text = dialect.translate(rules).files().get(0).text();
      JsonObject tuned = JsonParser.parseString(text).getAsJsonObject();

      for (int i = 0; i < 200; i++) {
        Call call =
            new Call(
                algorithm.collective(), ranks - 1 + random.nextInt(3), i, random.nextInt(4) > 0);
        boolean ruled =
            call.ranks == ranks
                && (call.plain || call.collective == Collective.ALLGATHER)
                && call.bytes / 8 >= algorithm.leastItems()
                && rules.stream().anyMatch(r -> r.from() <= call.bytes && call.bytes < r.until());
        assertThat(call.leaf(tuned))
            .as("%s under %s", call, rules)
            .isEqualTo(ruled ? algorithm.code().split(" ", -1)[0] : call.leaf(usual));
      }
    }
  }

  @Test
  void offersWhatTheLibraryHasWithItsParameters() {
    MpichDialect dialect = dialect(6, TREE + "\0" + NAMES);
    List<Algorithm> offered = dialect.algorithms(Collective.ALLREDUCE);

    assertThat(offered)
        .extracting(Algorithm::name)
        .containsExactly("reduce_scatter_allgather", "recexch");
    assertThat(offered).extracting(Algorithm::leastItems).containsExactly(4, 0);
    assertThat(dialect.translate(List.of(new Rule(offered.get(1), 8, 9))).files().get(0).text())
        .contains("recexch\":{\"k=4\":{},\"single_phase_recv=0\":{}}");
    assertThat(dialect.translate(List.of(new Rule(offered.get(1), 65, 99))).files().get(0).text())
        .as("a short reduction is told by its count")
        .contains("{\"count<=2\":");
    assertThat(dialect.translate(List.of()).files()).isEmpty();
  }

  @Test
  void namesTheSharedMemoryAlgorithmOnlyWhereTheLibraryWouldChooseIt() {
    String gathering =
        """
        {"collective=allreduce": {"comm_type=intra": {"is_multi_threaded=no": {"is_commutative=yes":
          {"algorithm=MPIDI_POSIX_mpi_allreduce_release_gather": {}}}}}}
        """;
    String choosy = gathering.replace("is_commutative=yes", "avg_msg_size<64");

    assertThat(variables(gathering, Collective.ALLREDUCE))
        .isEqualTo(Map.of("MPIR_CVAR_ALLREDUCE_POSIX_INTRA_ALGORITHM", "release_gather"));
    assertThat(variables(gathering, Collective.ALLGATHER)).isEmpty();
    assertThat(variables(choosy, Collective.ALLREDUCE)).isEmpty();
  }

  private static Map<String, String> variables(String sharedMemoryTree, Collective tuned) {
    MpichDialect dialect = dialect(2, TREE + "\0" + sharedMemoryTree + "\0" + NAMES);
    Rule rule = new Rule(dialect.algorithms(tuned).get(0), 1024, Rule.ENDLESS);
    return dialect.translate(List.of(rule)).variables();
  }

  @Test
  void refusesALibraryWithoutATree() {
    assertThatThrownBy(() -> dialect(2, NAMES)).hasMessageStartingWith("MPICH 9 takes no rules");
  }
}
