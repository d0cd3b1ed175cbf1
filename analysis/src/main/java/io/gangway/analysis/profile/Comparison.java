package io.gangway.analysis.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * What changed between two runs. Each list has the largest change of time first.
 *
 * @param findings by kind, with the number of findings as their calls
 */
public record Comparison(
    Profile before,
    Profile after,
    List<Change> findings,
    List<Change> sites,
    List<Change> regions) {
  /** Something in one run. {@code site} is empty for anything but calls from a known place. */
  public record Amount(String name, String site, long calls, long bytes, long nanos) {
    private Amount plus(Amount other) {
      return new Amount(name, site, calls + other.calls, bytes + other.bytes, nanos + other.nanos);
    }

    private Amount absent() {
      return new Amount(name, site, 0, 0, 0);
    }

    /** The site without its file and line. */
    private String method() {
      return site.substring(0, Math.max(0, site.indexOf('(')));
    }
  }

  /** The same thing in both runs. The run that lacks it has no calls. */
  public record Change(Amount before, Amount after) {
    public long nanos() {
      return after.nanos - before.nanos;
    }
  }

  /** Compares two runs. Their findings are named by kind. */
  public static Comparison of(
      Profile before, List<Amount> foundBefore, Profile after, List<Amount> foundAfter) {
    return new Comparison(
        before,
        after,
        pair(foundBefore, foundAfter),
        pair(sites(before), sites(after)),
        pair(regions(before), regions(after)));
  }

  private static List<Amount> sites(Profile profile) {
    return profile.sites().stream()
        .map(row -> new Amount(row.function(), row.site(), row.calls(), row.bytes(), row.nanos()))
        .toList();
  }

  private static List<Amount> regions(Profile profile) {
    return profile.regions().stream()
        .map(region -> new Amount(region.name(), "", region.calls(), 0, region.nanos()))
        .toList();
  }

  private static List<Change> pair(List<Amount> before, List<Amount> after) {
    Map<List<String>, List<Amount>> earlier = byMethod(before);
    Map<List<String>, List<Amount>> later = byMethod(after);
    Set<List<String>> methods = new LinkedHashSet<>(earlier.keySet());
    methods.addAll(later.keySet());
    List<Change> changes = new ArrayList<>();
    for (List<String> method : methods) {
      List<Amount> was = earlier.getOrDefault(method, List.of());
      List<Amount> is = later.getOrDefault(method, List.of());
      if (was.size() == is.size()) {
        // An edit moves lines, but seldom changes the order of a method's calls.
        for (int i = 0; i < is.size(); i++) {
          changes.add(new Change(was.get(i), is.get(i)));
        }
        continue;
      }
      Map<String, Amount> left = new LinkedHashMap<>();
      was.forEach(amount -> left.put(amount.site, amount));
      for (Amount amount : is) {
        changes.add(new Change(left.getOrDefault(amount.site, amount.absent()), amount));
        left.remove(amount.site);
      }
      left.values().forEach(amount -> changes.add(new Change(amount, amount.absent())));
    }
    changes.sort(Comparator.comparingLong((Change change) -> Math.abs(change.nanos())).reversed());
    return changes;
  }

  /** Groups by name and method, each group in the order of its lines. */
  private static Map<List<String>, List<Amount>> byMethod(List<Amount> amounts) {
    Map<List<String>, Amount> merged = new HashMap<>();
    amounts.forEach(
        amount -> merged.merge(List.of(amount.name, amount.site), amount, Amount::plus));
    Function<Amount, String> site = Amount::site;
    Map<List<String>, List<Amount>> groups = new LinkedHashMap<>();
    merged.values().stream()
        .sorted(Comparator.comparing(site.andThen(String::length)).thenComparing(site))
        .forEach(
            amount ->
                groups
                    .computeIfAbsent(List.of(amount.name, amount.method()), k -> new ArrayList<>())
                    .add(amount));
    return groups;
  }
}
