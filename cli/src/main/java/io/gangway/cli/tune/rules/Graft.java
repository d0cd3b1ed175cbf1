package io.gangway.cli.tune.rules;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.gangway.cli.tune.probe.Collective;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts one collective's rules into a selection tree of the MPICH family. The library takes the
 * first member of an object whose condition holds, and never turns back. So wherever a rule does
 * not apply, a copy of the default's branch must stand.
 *
 * @param rules in the order of their sizes
 * @param leaf gives what the tree says for an algorithm: a name, and its parameters after spaces
 */
record Graft(Collective collective, int ranks, List<Rule> rules, Function<Algorithm, String> leaf) {
  private static final String INTRA = "comm_type=intra";
  private static final int WIDEST_ITEM_BYTES = 32;
  private static final Pattern RANK_LIMIT = Pattern.compile("comm_size<(=?)(\\d+)");

  void into(JsonObject tree) {
    JsonObject kinds = tree.getAsJsonObject("collective=" + collective.word());
    JsonObject usual = kinds.getAsJsonObject(INTRA);
    JsonObject byRanks = new JsonObject();
    byRanks.add("comm_size<" + ranks, usual);
    byRanks.add("comm_size<=" + ranks, below(usual));
    byRanks.add("comm_size=any", usual);
    kinds.add(INTRA, byRanks);
  }

  /**
   * Grafts below the leading conditions on the communicator. The library settles those once, and at
   * each call would be slower and read {@code <} as {@code <=}. An all-to-all in place has no size
   * to ask for.
   */
  private JsonObject below(JsonObject usual) {
    if (!usual.keySet().stream().allMatch(key -> key.matches("comm_.*|is_sendbuf_inplace=.*"))) {
      return bySize(usual);
    }
    JsonObject grafted = new JsonObject();
    for (Map.Entry<String, JsonElement> branch : usual.entrySet()) {
      JsonObject next = branch.getValue().getAsJsonObject();
      Matcher limit = RANK_LIMIT.matcher(branch.getKey());
      if (!limit.matches()) {
        boolean inPlace = branch.getKey().equals("is_sendbuf_inplace=yes");
        grafted.add(branch.getKey(), inPlace ? next : below(next));
      } else if (ranks < Long.parseLong(limit.group(2)) + limit.group(1).length()) {
        if (grafted.isEmpty()) {
          return below(next);
        }
        grafted.add("comm_size=any", below(next));
        break;
      }
    }
    return grafted;
  }

  private JsonObject bySize(JsonObject usual) {
    if (collective == Collective.BARRIER) {
      return choose(rules.get(0).algorithm(), usual);
    }
    // The library has no average size for an all-gather.
    boolean total = collective == Collective.ALLGATHER;
    String size = total ? "total_msg_size" : "avg_msg_size";
    long parts = total ? ranks : 1;
    JsonObject steps = new JsonObject();
    // A count takes the library a third as long to look up as a size. Only in a reduction must
    // all ranks give the same one, and only predefined types get a rule's algorithm there.
    long few = (rules.get(0).from() - 1) / WIDEST_ITEM_BYTES;
    if (collective.reduces() && few > 0) {
      steps.add("count<=" + few, usual);
    }
    long reached = 0;
    for (Rule rule : rules) {
      if (rule.from() > reached) {
        steps.add(size + "<" + rule.from() * parts, usual);
      }
      // It reads a limit as an int.
      boolean last = rule.until() > Integer.MAX_VALUE / parts;
      steps.add(
          size + (last ? "=any" : "<" + rule.until() * parts), choose(rule.algorithm(), usual));
      if (last) {
        return steps;
      }
      reached = rule.until();
    }
    steps.add(size + "=any", usual);
    return steps;
  }

  /** Predefined operations commute, and every algorithm takes them. */
  private JsonObject choose(Algorithm algorithm, JsonObject usual) {
    String[] words = leaf.apply(algorithm).split(" ", -1);
    JsonObject parameters = new JsonObject();
    for (int i = 1; i < words.length; i++) {
      parameters.add(words[i], new JsonObject());
    }
    JsonObject chosen = new JsonObject();
    chosen.add(words[0], parameters);
    if (algorithm.leastItems() > 0) {
      chosen = either("count<pow2", usual, "count=any", chosen);
    }
    return collective.reduces()
        ? either("is_op_built_in=yes", chosen, "is_op_built_in=no", usual)
        : chosen;
  }

  private static JsonObject either(String test, JsonObject then, String rest, JsonObject other) {
    JsonObject choice = new JsonObject();
    choice.add(test, then);
    choice.add(rest, other);
    return choice;
  }
}
