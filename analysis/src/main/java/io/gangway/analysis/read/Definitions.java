package io.gangway.analysis.read;

import io.gangway.analysis.model.Communicators;
import io.gangway.analysis.model.Group;
import io.gangway.analysis.model.Names;
import io.gangway.analysis.model.Ops;
import io.gangway.analysis.model.Table;
import io.gangway.analysis.model.Trace;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One file's properties, names, threads and communicators. */
final class Definitions {
  private static final int MAX_BYTES = 256 << 20;
  private static final int PROPERTY = 1;
  private static final int NAME = 2;
  private static final int THREAD = 3;
  private static final int COMMUNICATOR = 4;
  private static final int COMMUNICATOR_NAME = 5;
  private static final int WORLD = 1;

  private final Names names;
  private final Communicators communicators;
  private final int worldSize;
  private final Map<String, String> properties = new HashMap<>();
  private final Map<Integer, Integer> nameNumbers = new HashMap<>();
  private final Map<Integer, String> threads = new HashMap<>();
  private final Map<Integer, Comm> comms = new HashMap<>();
  private final Map<Communicators.Lineage, Integer> occurrences = new HashMap<>();
  private boolean whole;

  /** A communicator's number across ranks, and the group that its peers are counted in. */
  record Comm(int number, Group peers) {
    static final Comm UNKNOWN = new Comm(Table.NONE, new Group(List.of()));

    int worldRank(int peer) {
      if (peer == Ops.ANY) {
        return peer;
      }
      int rank = peer < 0 || peer >= peers.size() ? Ops.NO_RANK : peers.worldRank(peer);
      return rank < 0 ? Ops.NO_RANK : rank;
    }
  }

  Definitions(FileChannel file, Header header, Names names, Communicators communicators)
      throws IOException {
    this.names = names;
    this.communicators = communicators;
    worldSize = header.size();
    Header.Area area = header.areas().get(Header.DEFINITIONS);
    long length =
        area.capacity() == 0 ? 0 : Math.min(MAX_BYTES, Math.min(area.count(), area.capacity()));
    ByteBuffer bytes = Header.bytes(file, area.offset(), length);
    whole = bytes.limit() == area.count() && header.droppedDefinitions() == 0;
    try {
      while (bytes.hasRemaining()) {
        ByteBuffer entry = take(bytes, bytes.getInt() - Integer.BYTES);
        define(entry.getInt(), entry);
      }
    } catch (BufferUnderflowException e) {
      whole = false;
    }
  }

  boolean isWhole() {
    return whole;
  }

  String property(String key) {
    return properties.getOrDefault(key, "");
  }

  int name(int id) {
    return id == 0 ? 0 : nameNumbers.getOrDefault(id, 0);
  }

  Comm comm(int id) {
    return comms.getOrDefault(id, Comm.UNKNOWN);
  }

  Map<Integer, String> threads() {
    return threads;
  }

  private void define(int kind, ByteBuffer body) {
    switch (kind) {
      case PROPERTY -> properties.put(text(body), text(body));
      case NAME -> nameNumbers.put(body.getInt(), names.number(text(body)));
      case THREAD -> threads.put(body.getInt(), text(body));
      case COMMUNICATOR -> defineCommunicator(body);
      case COMMUNICATOR_NAME -> {
        int number = comm(body.getInt()).number;
        String name = text(body);
        if (number != Table.NONE && !name.isEmpty()) {
          communicators.setName(number, name);
        }
      }
      default -> {}
    }
  }

  private void defineCommunicator(ByteBuffer body) {
    int id = body.getInt();
    int parent = comm(body.getInt()).number;
    String tag = text(body);
    Group local = group(body);
    Group remote = group(body);
    Set<Group> groups = remote.size() == 0 ? Set.of(local) : Set.copyOf(List.of(local, remote));
    Communicators.Lineage lineage = new Communicators.Lineage(parent, tag, groups);
    int number = communicators.number(lineage, occurrences.merge(lineage, 1, Integer::sum));
    comms.put(id, new Comm(number, remote.size() == 0 ? local : remote));
    if (id == WORLD) {
      communicators.setName(number, "MPI_COMM_WORLD");
    }
  }

  private Group group(ByteBuffer body) {
    List<Group.Run> runs = new ArrayList<>();
    int size = 0;
    for (int left = body.getInt(); left > 0; left--) {
      Group.Run run = new Group.Run(size, body.getInt(), body.getInt(), body.getInt());
      long last = run.first() + (run.count() - 1L) * run.stride();
      require(
          run.count() > 0
              && run.count() <= Trace.MAX_RANKS - size
              && Math.min(run.first(), last) >= -1
              && Math.max(run.first(), last) < worldSize);
      runs.add(run);
      size += run.count();
    }
    return new Group(runs);
  }

  private static String text(ByteBuffer body) {
    int length = body.getInt();
    String text = StandardCharsets.UTF_8.decode(take(body, length)).toString();
    take(body, -length & 3);
    return text;
  }

  private static ByteBuffer take(ByteBuffer bytes, int length) {
    require(length >= 0 && length <= bytes.remaining());
    ByteBuffer part = bytes.slice(bytes.position(), length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.position(bytes.position() + length);
    return part;
  }

  /** Treats an impossible value like an entry that ends too soon: reading stops there. */
  private static void require(boolean possible) {
    if (!possible) {
      throw new BufferUnderflowException();
    }
  }
}
