package io.gangway.internal.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Values that each cover some bytes, which are found by the bytes that they share with others. */
public final class Extents<T> {
  /** A value's place, by which it is removed. */
  public record Key(long start, long serial) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      return start != other.start
          ? Long.compare(start, other.start)
          : Long.compare(serial, other.serial);
    }
  }

  /** So many values are searched one by one, which is quicker than keeping them in order. */
  private static final int FEW = 8;

  private record Entry<T>(Key key, Runs runs, T value) {}

  private final List<Entry<T>> few = new ArrayList<>();

  /** The values that came while there was no room among the few. */
  private final NavigableMap<Key, Entry<T>> entries = new TreeMap<>();

  private long serial;
  private long longest;

  /** The runs must not be empty. */
  public Key add(Runs runs, T value) {
    Key key = new Key(runs.start(), ++serial);
    Entry<T> entry = new Entry<>(key, runs, value);
    if (few.size() < FEW) {
      few.add(entry);
    } else {
      longest = Math.max(entries.isEmpty() ? 0 : longest, runs.end() - runs.start());
      entries.put(key, entry);
    }
    return key;
  }

  public void remove(Key key) {
    for (int i = 0; i < few.size(); i++) {
      if (few.get(i).key.serial == key.serial) {
        few.remove(i);
        return;
      }
    }
    entries.remove(key);
  }

  public boolean isEmpty() {
    return few.isEmpty() && entries.isEmpty();
  }

  /** The runs must not be empty. */
  public List<T> overlapping(Runs runs) {
    List<T> found = new ArrayList<>();
    for (int i = 0; i < few.size(); i++) {
      if (few.get(i).runs.overlaps(runs)) {
        found.add(few.get(i).value);
      }
    }
    if (entries.isEmpty()) {
      return found;
    }
    Key lowest = new Key(runs.start() - longest, 0);
    for (Entry<T> entry : entries.subMap(lowest, new Key(runs.end(), 0)).values()) {
      if (entry.runs.overlaps(runs)) {
        found.add(entry.value);
      }
    }
    return found;
  }
}
