package io.gangway.cli.vars;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How two snapshots differ. Its components are the JSON document's members.
 *
 * @param changed the control variables whose values differ
 * @param onlyFirst the variables of either kind that the second lacks
 */
record Comparison(
    String first,
    String second,
    List<Change> changed,
    List<String> onlyFirst,
    List<String> onlySecond) {

  record Change(String name, String first, String second) {}

  static Comparison of(Snapshot first, Snapshot second) {
    Map<String, Entry> others = byName(second.control());
    List<Change> changed = new ArrayList<>();
    for (Entry entry : byName(first.control()).values()) {
      Entry other = others.get(entry.name());
      if (other != null && !other.valueText().equals(entry.valueText())) {
        changed.add(new Change(entry.name(), entry.valueText(), other.valueText()));
      }
    }
    return new Comparison(
        first.library(), second.library(), changed, only(first, second), only(second, first));
  }

  private static List<String> only(Snapshot these, Snapshot those) {
    Map<String, Entry> names = byName(these.all());
    names.keySet().removeAll(byName(those.all()).keySet());
    return List.copyOf(names.keySet());
  }

  private static Map<String, Entry> byName(List<Entry> entries) {
    Map<String, Entry> byName = new TreeMap<>();
    entries.forEach(entry -> byName.put(entry.name(), entry));
    return byName;
  }
}
