package mpi;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.JobInfo;
import io.gangway.MpiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of one communicator, datatype or window. Values are kept serialised, so each
 * reader gets a copy of the value as it was set.
 */
final class AttributeTable {

  /** The kinds of object; a key serves only the kind that made it. */
  enum Kind {
    COMMUNICATOR,
    DATATYPE,
    WINDOW;

    int createKey() throws MPIException {
      Job.requireRunning();
      int key = NEXT_KEY.getAndIncrement();
      KEYS.put(key, this);
      return key;
    }

    void freeKey(int key) throws MPIException {
      Guard.WORLD.run(
          () -> {
            require(key);
            KEYS.remove(key);
          });
    }

    private void require(int key) {
      if (KEYS.get(key) != this) {
        throw new MpiException(
            "The attribute",
            ErrorClass.KEY,
            "key " + key + " is predefined, freed, or not from this class's createKeyval()");
      }
    }
  }

  private static final int FIRST_KEY_AFTER_PREDEFINED = 16;
  private static final AtomicInteger NEXT_KEY = new AtomicInteger(FIRST_KEY_AFTER_PREDEFINED);
  private static final Map<Integer, Kind> KEYS = new ConcurrentHashMap<>();

  private final Map<Integer, byte[]> values = new ConcurrentHashMap<>();
  private final Kind kind;
  private final Guard guard;
  private final Runnable requireOwner;

  AttributeTable(Kind kind, Guard guard, Runnable requireOwner) {
    this.kind = kind;
    this.guard = guard;
    this.requireOwner = requireOwner;
  }

  void copyTo(AttributeTable duplicate) {
    duplicate.values.putAll(values);
  }

  void set(int key, @Nullable Object value) throws MPIException {
    check(key);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new MPIException(e);
    }
    values.put(key, bytes.toByteArray());
  }

  @SuppressWarnings("BanSerializableRead") // It reads only what set() wrote.
  @Nullable Object get(int key) throws MPIException {
    check(key);
    byte[] bytes = values.get(key);
    if (bytes == null) {
      return null;
    }
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new MPIException(e);
    }
  }

  void delete(int key) throws MPIException {
    check(key);
    values.remove(key);
  }

  /** A freed key still serves the objects that have a value under it. */
  private void check(int key) throws MPIException {
    guard.run(
        () -> {
          requireOwner.run();
          if (!values.containsKey(key)) {
            kind.require(key);
          }
        });
  }

  static boolean describesJob(int key) {
    return key >= MPI.TAG_UB && key <= MPI.UNIVERSE_SIZE;
  }

  static @Nullable Object ofJob(Communicator comm, int key) {
    return switch (key) {
      case MPI.TAG_UB -> comm.maxTag();
      case MPI.HOST -> Codes.classicRank(JobInfo.hostRank());
      case MPI.IO -> Codes.classicRank(JobInfo.ioRank());
      case MPI.WTIME_IS_GLOBAL -> JobInfo.isTimeGlobal();
      case MPI.APPNUM -> boxed(JobInfo.programNumber());
      case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
      default -> boxed(JobInfo.universeSize());
    };
  }

  private static @Nullable Integer boxed(OptionalInt value) {
    return value.isPresent() ? value.getAsInt() : null;
  }
}
