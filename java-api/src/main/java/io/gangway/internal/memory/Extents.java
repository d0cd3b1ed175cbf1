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

  private record Entry<T>(Runs runs, T value) {}

  private final NavigableMap<Key, Entry<T>> entries = new TreeMap<>();
  private long serial;
  private long longest;

  /** The runs must not be empty. */
  public Key add(Runs runs, T value) {
    Key key = new Key(runs.start(), ++serial);
    longest = Math.max(entries.isEmpty() ? 0 : longest, runs.end() - runs.start());
    entries.put(key, new Entry<>(runs, value));
    return key;
  }

  public void remove(Key key) {
    entries.remove(key);
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  /** The runs must not be empty. */
  public List<T> overlapping(Runs runs) {
    List<T> found = new ArrayList<>();
    Key lowest = new Key(runs.start() - longest, 0);
    for (Entry<T> entry : entries.subMap(lowest, new Key(runs.end(), 0)).values()) {
      if (entry.runs.overlaps(runs)) {
        found.add(entry.value);
      }
    }
    return found;
  }
}
