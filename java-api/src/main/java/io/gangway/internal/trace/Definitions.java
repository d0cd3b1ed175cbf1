package io.gangway.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The area of a file that gives the ids in its records their meaning. Any thread may add to it. */
final class Definitions {
  private static final int PROPERTY = 1;
  private static final int NAME = 2;
  private static final int THREAD = 3;
  private static final int COMMUNICATOR = 4;
  private static final int COMMUNICATOR_NAME = 5;
  private static final int DROPPED_AT = 60;
  private static final int LONGEST_TEXT = 1000;
  private static final int FUNCTION_SLOTS = 4096;

  /**
   * What the trace says about an MPI function.
   *
   * @param id its name in the file
   * @param callFlags those of its {@code CALL} records
   * @param synchronousFrom the least size at which it cannot end before its peers have begun
   */
  record Function(String name, int id, int callFlags, long synchronousFrom) {}

  private final ByteBuffer file;
  private final ByteBuffer area;
  private final int countAt;

  /** Labels may be endless, such as a region's name for each step, and get only half the room. */
  private final int labelRoom;

  private final Map<String, Integer> names = new ConcurrentHashMap<>();
  private final @Nullable Function[] functions = new Function[FUNCTION_SLOTS];
  private final Map<String, Function> described = new ConcurrentHashMap<>();
  private int dropped;

  Definitions(ByteBuffer file, int entry, int start, int bytes) {
    this.file = file;
    area = file.slice(start, bytes).order(file.order());
    countAt = entry + 16;
    labelRoom = bytes / 2;
    file.putLong(entry, start).putLong(entry + 8, bytes);
  }

  void property(String key, String value) {
    add(area.capacity(), PROPERTY, key, value);
  }

  /** The id of one of Gangway's own names, or 0 if there is no room for it. */
  int name(String text) {
    return idOf(text, area.capacity());
  }

  /** The id of a region's name, or 0 if there is no room for it. */
  int label(String text) {
    return idOf(text, labelRoom);
  }

  /** The id of a site, or 0 if there is no room for it. */
  int site(String text) {
    return idOf(text, area.capacity() / 8 * 7);
  }

  /** Threads may race here, which is harmless because the entries are immutable. */
  @SuppressWarnings("ReferenceEquality") // Most names are constants, and this compiles to little.
  Function function(String name) {
    Function function = functions[System.identityHashCode(name) & (FUNCTION_SLOTS - 1)];
    return function != null && function.name == name ? function : remember(name);
  }

  private Function remember(String name) {
    Function known = described.get(name);
    if (known == null) {
      known = describe(name);
      described.put(name, known);
    }
    Function function = new Function(name, known.id, known.callFlags, known.synchronousFrom);
    functions[System.identityHashCode(name) & (FUNCTION_SLOTS - 1)] = function;
    return function;
  }

  private Function describe(String name) {
    // A persistent operation keeps the name of the function that prepared it.
    boolean persistent = name.endsWith("_init") && !name.equals("MPI_Session_init");
    String stem = name.toLowerCase(Locale.ROOT).replace("_init", "").replace("mpi_i", "mpi_");
    int callFlags =
        switch (name) {
          case "MPI_Finalize" -> Format.FINALIZE;
          case "Mpi.callNative" -> Format.NATIVE;
          default -> 0;
        };
    long synchronousFrom =
        switch (stem) {
          case "mpi_ssend", "mpi_barrier" -> Long.MIN_VALUE;
          case "mpi_allreduce", "mpi_allgather", "mpi_alltoall" -> 1;
          default -> Long.MAX_VALUE;
        };
    int id = name(persistent ? "MPI_Start" : name);
    return new Function(name, id, callFlags, synchronousFrom);
  }

  void thread(int id, String name) {
    add(labelRoom, THREAD, id, name);
  }

  void communicator(Channel channel, int parent, String creationTag) {
    int room = area.capacity();
    add(room, COMMUNICATOR, channel.id, parent, creationTag, channel.group, channel.remoteGroup);
  }

  void communicatorName(Channel channel, String name) {
    add(labelRoom, COMMUNICATOR_NAME, channel.id, name);
  }

  private int idOf(String text, int room) {
    Integer known = names.get(text);
    return known != null ? known : define(text, room);
  }

  private synchronized int define(String text, int room) {
    int id = names.size() + 1;
    if (!names.containsKey(text) && add(room, NAME, id, text)) {
      names.put(text, id);
    }
    return names.getOrDefault(text, 0);
  }

  /** Appends an entry of numbers, texts and arrays of numbers, if it ends within {@code room}. */
  private synchronized boolean add(int room, int kind, Object... fields) {
    int length = 2 * Integer.BYTES;
    for (Object field : fields) {
      int further = field instanceof int[] numbers ? numbers.length * Integer.BYTES : 0;
      length += Integer.BYTES + (field instanceof String text ? padded(encode(text)) : further);
    }
    if (length > room - area.position()) {
      dropped = Math.max(dropped, dropped + 1);
      file.putInt(DROPPED_AT, dropped);
      return false;
    }
    area.putInt(length).putInt(kind);
    for (Object field : fields) {
      put(field);
    }
    VarHandle.releaseFence();
    file.putLong(countAt, area.position());
    return true;
  }

  private void put(Object field) {
    if (field instanceof String text) {
      byte[] bytes = encode(text);
      area.putInt(bytes.length).put(area.position(), bytes);
      area.position(area.position() + padded(bytes));
    } else if (field instanceof int[] runs) {
      area.putInt(runs.length / 3);
      for (int number : runs) {
        area.putInt(number);
      }
    } else {
      area.putInt((Integer) field);
    }
  }

  private static byte[] encode(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_TEXT)).getBytes(UTF_8);
  }

  private static int padded(byte[] bytes) {
    return (bytes.length + 3) & ~3;
  }
}
