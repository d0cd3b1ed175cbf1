package io.gangway.internal.types;

import io.gangway.internal.memory.Runs;
import java.util.Arrays;

/** Works out exactly which bytes some items cover. */
public final class Footprint implements TypeMap.Runs {
  /** Items that lie in more pieces than this get no footprint. */
  private static final int MOST_RUNS = 1 << 16;

  private long[] starts = new long[1];
  private long[] ends = new long[1];
  private int count;
  private long base;

  private Footprint() {}

  /** The offsets in the data's memory. There are none if the data is empty or too scattered. */
  public static Runs of(Span data) {
    if (data.plain && data.bytes > 0) {
      return new Runs(new long[] {data.offset, data.offset + data.bytes});
    } else if (data.stride == 0) {
      return of(data.type, data.count, data.offset, 1, 0);
    }
    long step = data.stride * data.type.extent();
    return of(data.type, data.blockLength, data.offset, data.count / data.blockLength, step);
  }

  /** The same for consecutive items, from the first one's place. */
  public static Runs of(TypeHandle type, long count) {
    return of(type, count, 0, 1, 0);
  }

  private static Runs of(TypeHandle type, long items, long first, long blocks, long step) {
    Footprint found = new Footprint();
    for (long block = 0; block < blocks && found.count <= MOST_RUNS; block++) {
      found.base = first + block * step;
      type.map.walk(0, items * type.size(), found);
    }
    return found.count > MOST_RUNS
        ? Runs.NONE
        : Runs.of(Arrays.copyOf(found.starts, found.count), Arrays.copyOf(found.ends, found.count));
  }

  @Override
  public void run(long offset, long position, long bytes) {
    if (count > MOST_RUNS) {
      return;
    }
    if (count == starts.length) {
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
    }
    starts[count] = base + offset;
    ends[count++] = base + offset + bytes;
  }
}
