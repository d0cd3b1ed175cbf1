package mpi;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.MpiException;
import io.gangway.SeekOrigin;
import io.gangway.Similarity;
import io.gangway.WindowAssertion;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Translates between this package's integer constants and the API's values. */
final class Codes {
  private Codes() {}

  static int destination(int rank) {
    return rank == MPI.PROC_NULL ? Communicator.NO_RANK : rank;
  }

  static int source(int rank) {
    return rank == MPI.ANY_SOURCE ? Communicator.ANY_SOURCE : destination(rank);
  }

  static int root(int rank) {
    return rank == MPI.ROOT ? Communicator.ROOT : destination(rank);
  }

  static int tag(int tag) {
    return tag == MPI.ANY_TAG ? Communicator.ANY_TAG : tag;
  }

  static int classicRank(int rank) {
    if (rank >= 0) {
      return rank;
    }
    return rank == Communicator.ANY_SOURCE ? MPI.ANY_SOURCE : MPI.PROC_NULL;
  }

  static int classicTag(int tag) {
    return tag >= 0 ? tag : MPI.ANY_TAG;
  }

  static int narrow(long value) {
    return value == (int) value ? (int) value : MPI.UNDEFINED;
  }

  static int similarity(Similarity similarity) {
    return switch (similarity) {
      case IDENTICAL -> MPI.IDENT;
      case CONGRUENT -> MPI.CONGRUENT;
      case SIMILAR -> MPI.SIMILAR;
      case UNEQUAL -> MPI.UNEQUAL;
    };
  }

  /**
   * The constant of {@link MPI} that has the class's name; classes newer than the package count as
   * ERR_OTHER.
   */
  static int errorClass(ErrorClass kind) {
    try {
      return MPI.class.getField(kind.constant().substring("MPI_".length())).getInt(null);
    } catch (ReflectiveOperationException e) {
      return MPI.ERR_OTHER;
    }
  }

  /** Cuts a name that is too long, as MPI does; the API would refuse it. */
  static String objectName(String name) {
    CharBuffer characters = CharBuffer.wrap(name);
    StandardCharsets.UTF_8
        .newEncoder()
        .encode(characters, ByteBuffer.allocate(MPI.MAX_OBJECT_NAME - 1), true);
    return name.substring(0, characters.position());
  }

  static WindowAssertion[] assertions(int bits) {
    List<WindowAssertion> found = new ArrayList<>();
    int rest = bits;
    for (WindowAssertion assertion : WindowAssertion.values()) {
      int bit =
          switch (assertion) {
            case NO_CHECK -> MPI.MODE_NOCHECK;
            case NO_STORE -> MPI.MODE_NOSTORE;
            case NO_PUT -> MPI.MODE_NOPUT;
            case NO_PRECEDE -> MPI.MODE_NOPRECEDE;
            case NO_SUCCEED -> MPI.MODE_NOSUCCEED;
          };
      if ((bits & bit) != 0) {
        found.add(assertion);
        rest -= bit;
      }
    }
    if (rest != 0) {
      throw new MpiException("Win", ErrorClass.ASSERT, "there is no assertion " + rest);
    }
    return found.toArray(new WindowAssertion[0]);
  }

  static Set<FileMode> fileModes(int bits) {
    int access = bits & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR);
    if (Integer.bitCount(access) != 1 || bits < 0 || bits >= 2 * MPI.MODE_SEQUENTIAL) {
      throw new MpiException(
          "MPI_File_open",
          ErrorClass.ACCESS_MODE,
          "mode "
              + bits
              + " must be made of file modes, with one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR");
    }
    Set<FileMode> modes = EnumSet.allOf(FileMode.class);
    modes.removeIf(mode -> (bits & bitsOf(mode)) == 0);
    return modes;
  }

  private static int bitsOf(FileMode mode) {
    return switch (mode) {
      case READ -> MPI.MODE_RDONLY | MPI.MODE_RDWR;
      case WRITE -> MPI.MODE_WRONLY | MPI.MODE_RDWR;
      case CREATE -> MPI.MODE_CREATE;
      case EXCLUSIVE -> MPI.MODE_EXCL;
      case DELETE_ON_CLOSE -> MPI.MODE_DELETE_ON_CLOSE;
      case UNIQUE_OPEN -> MPI.MODE_UNIQUE_OPEN;
      case SEQUENTIAL -> MPI.MODE_SEQUENTIAL;
      case APPEND -> MPI.MODE_APPEND;
    };
  }

  static SeekOrigin seekOrigin(int whence) {
    return switch (whence) {
      case MPI.SEEK_SET -> SeekOrigin.START;
      case MPI.SEEK_CUR -> SeekOrigin.CURRENT;
      case MPI.SEEK_END -> SeekOrigin.END;
      default ->
          throw new MpiException(
              "MPI_File_seek",
              ErrorClass.ARGUMENT,
              whence + " is none of SEEK_SET, SEEK_CUR and SEEK_END");
    };
  }
}
