package io.gangway;

import io.gangway.bridge.Constants;
import io.gangway.internal.quirks.Vendor;

/** The kind of an {@link MpiException}, the same on every library ({@code MPI_Error_class}). */
public enum ErrorClass {
  /** The memory given cannot be used. */
  BUFFER("MPI_ERR_BUFFER"),
  /** A count is negative, or does not fit the memory. */
  COUNT("MPI_ERR_COUNT"),
  /** A datatype is closed or does not suit the call. */
  TYPE("MPI_ERR_TYPE"),
  /** A tag is out of range. */
  TAG("MPI_ERR_TAG"),
  /** A communicator is closed or of the wrong kind. */
  COMMUNICATOR("MPI_ERR_COMM"),
  /** A rank is out of range. */
  RANK("MPI_ERR_RANK"),
  /** A request cannot be used in this way. */
  REQUEST("MPI_ERR_REQUEST"),
  /** A root is out of range. */
  ROOT("MPI_ERR_ROOT"),
  /** A group is closed or does not suit the call. */
  GROUP("MPI_ERR_GROUP"),
  /** A reduction is closed or does not suit the datatype. */
  OP("MPI_ERR_OP"),
  /** The communicator lacks the topology needed. */
  TOPOLOGY("MPI_ERR_TOPOLOGY"),
  /** A grid's dimensions are impossible. */
  DIMENSIONS("MPI_ERR_DIMS"),
  /** Some other argument or setting is wrong. */
  ARGUMENT("MPI_ERR_ARG"),
  /** The library gave no class that Gangway knows. */
  UNKNOWN("MPI_ERR_UNKNOWN"),
  /** A message is longer than the memory that was to receive it. */
  TRUNCATE("MPI_ERR_TRUNCATE"),
  /** A known error that fits no other class. */
  OTHER("MPI_ERR_OTHER"),
  /** A fault inside the library. */
  INTERNAL("MPI_ERR_INTERN"),
  /** One of several requests failed. */
  IN_STATUS("MPI_ERR_IN_STATUS"),
  /** An operation has not completed. */
  PENDING("MPI_ERR_PENDING"),
  /** Permission for a file was denied. */
  ACCESS("MPI_ERR_ACCESS"),
  /** A file's access modes contradict each other. */
  ACCESS_MODE("MPI_ERR_AMODE"),
  /** A window assertion is wrong. */
  ASSERT("MPI_ERR_ASSERT"),
  /** A file name is not valid. */
  BAD_FILE("MPI_ERR_BAD_FILE"),
  /** Memory was not allocated by MPI. */
  BASE("MPI_ERR_BASE"),
  /** Converting a data representation failed. */
  CONVERSION("MPI_ERR_CONVERSION"),
  /** A displacement is out of range. */
  DISPLACEMENT("MPI_ERR_DISP"),
  /** A data representation is registered already. */
  DUPLICATE_REPRESENTATION("MPI_ERR_DUP_DATAREP"),
  /** A file is closed. */
  FILE("MPI_ERR_FILE"),
  /** The file exists already. */
  FILE_EXISTS("MPI_ERR_FILE_EXISTS"),
  /** Some process has the file open. */
  FILE_IN_USE("MPI_ERR_FILE_IN_USE"),
  /** A set of hints is not valid. */
  INFO("MPI_ERR_INFO"),
  /** A hint's key is empty or too long. */
  INFO_KEY("MPI_ERR_INFO_KEY"),
  /** There is no hint with that key. */
  INFO_NO_KEY("MPI_ERR_INFO_NOKEY"),
  /** A hint's value is empty or too long. */
  INFO_VALUE("MPI_ERR_INFO_VALUE"),
  /** Some other input or output error. */
  IO("MPI_ERR_IO"),
  /** An attribute key is not valid. */
  KEY("MPI_ERR_KEYVAL"),
  /** A window lock's type is not valid. */
  LOCK_TYPE("MPI_ERR_LOCKTYPE"),
  /** No service has that name. */
  NAME("MPI_ERR_NAME"),
  /** The ranks disagree on a collective call. */
  NOT_SAME("MPI_ERR_NOT_SAME"),
  /** Native memory ran out. */
  NO_MEMORY("MPI_ERR_NO_MEM"),
  /** The disk is full. */
  NO_SPACE("MPI_ERR_NO_SPACE"),
  /** The file does not exist. */
  NO_SUCH_FILE("MPI_ERR_NO_SUCH_FILE"),
  /** A port name is not valid. */
  PORT("MPI_ERR_PORT"),
  /** The disk quota is used up. */
  QUOTA("MPI_ERR_QUOTA"),
  /** The file or its file system is read-only. */
  READ_ONLY("MPI_ERR_READ_ONLY"),
  /** Memory cannot be attached to the window. */
  RMA_ATTACH("MPI_ERR_RMA_ATTACH"),
  /** Accesses to a window conflict. */
  RMA_CONFLICT("MPI_ERR_RMA_CONFLICT"),
  /** The window is of the wrong kind. */
  RMA_FLAVOR("MPI_ERR_RMA_FLAVOR"),
  /** An access lies outside the window. */
  RMA_RANGE("MPI_ERR_RMA_RANGE"),
  /** The ranks cannot share memory. */
  RMA_SHARED("MPI_ERR_RMA_SHARED"),
  /** A window is used outside the epoch that the call needs. */
  RMA_SYNC("MPI_ERR_RMA_SYNC"),
  /** The service to withdraw was not published. */
  SERVICE("MPI_ERR_SERVICE"),
  /** A size is not valid. */
  SIZE("MPI_ERR_SIZE"),
  /** Processes could not be started. */
  SPAWN("MPI_ERR_SPAWN"),
  /** The library lacks that data representation. */
  UNSUPPORTED_REPRESENTATION("MPI_ERR_UNSUPPORTED_DATAREP"),
  /** The library lacks that function. */
  UNSUPPORTED_OPERATION("MPI_ERR_UNSUPPORTED_OPERATION"),
  /** A window has been freed. */
  WINDOW("MPI_ERR_WIN"),
  /** A process that the operation needs has aborted. */
  PROCESS_ABORTED("MPI_ERR_PROC_ABORTED"),
  /** A session has finished. */
  SESSION("MPI_ERR_SESSION"),
  /** A value is too large for the place where it is to be stored. */
  VALUE_TOO_LARGE("MPI_ERR_VALUE_TOO_LARGE");

  private final String constant;

  ErrorClass(String constant) {
    this.constant = constant;
  }

  /** The class's name in C, such as {@code MPI_ERR_TRUNCATE}. */
  public String constant() {
    return constant;
  }

  /** The class's number in the site's library, for exchange with native code. */
  public int code() {
    Vendor.load();
    return Constants.number(constant);
  }

  /** The class with this number in the site's library, or {@link #UNKNOWN}. */
  public static ErrorClass ofCode(int code) {
    for (ErrorClass candidate : values()) {
      if (candidate.code() == code) {
        return candidate;
      }
    }
    return UNKNOWN;
  }
}
