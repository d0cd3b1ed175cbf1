package io.gangway.cli.tune.rules;

import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Intel MPI's variables {@code I_MPI_ADJUST_*}. Release 2021 does less than its reference says. It
 * reads only the upper end of each range, and no range at all if one names a number of ranks. And
 * the algorithm 0 in a range is not the default, but one that can be seven times slower.
 */
final class IntelDialect implements Dialect {
  @Override
  public List<Algorithm> algorithms(Collective collective) {
    // The library does not list them. These are the numbers in its reference.
    int count =
        switch (collective) {
          case ALLREDUCE -> 12;
          case BCAST -> 14;
          case REDUCE -> 11;
          case ALLTOALL -> 4;
          case ALLGATHER -> 5;
          case BARRIER -> 9;
        };
    return IntStream.rangeClosed(1, count)
        .mapToObj(number -> new Algorithm(collective, "preset " + number, "" + number, 0))
        .toList();
  }

  @Override
  public boolean reaches(Collective collective, Form form) {
    return true;
  }

  @Override
  public boolean keepsDefault() {
    return false;
  }

  @Override
  public RuleSet translate(List<Rule> rules) {
    Map<String, String> variables = new TreeMap<>();
    for (Collective collective : Collective.values()) {
      List<Rule> own = Rule.of(collective, rules);
      StringJoiner value = new StringJoiner(";");
      long from = 0;
      for (int i = 0; i < own.size(); i++) {
        Algorithm algorithm = own.get(i).algorithm();
        if (i + 1 == own.size()) {
          value.add(algorithm.code());
        } else if (!own.get(i + 1).algorithm().equals(algorithm)) {
          value.add(algorithm.code() + ":" + from + "-" + (own.get(i).until() - 1));
          from = own.get(i).until();
        }
      }
      if (value.length() > 0) {
        variables.put("env.I_MPI_ADJUST_" + collective.name(), value.toString());
      }
    }
    return new RuleSet(variables, List.of());
  }
}
