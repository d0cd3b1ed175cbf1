package mpi;

import io.gangway.JobInfo;
import io.gangway.Mpi;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Starts and ends MPI, and holds its constants. Each is MPI's constant of that name, and has Open
 * MPI's value on every library.
 */
public final class MPI {
  // Thread levels.
  public static final int THREAD_SINGLE = 0;
  public static final int THREAD_FUNNELED = 1;
  public static final int THREAD_SERIALIZED = 2;
  public static final int THREAD_MULTIPLE = 3;

  // Special ranks, tags and results.
  public static final int ANY_SOURCE = -1;
  public static final int ANY_TAG = -1;
  public static final int PROC_NULL = -2;
  public static final int ROOT = -4;
  public static final int UNDEFINED = -32766;

  // Topologies.
  public static final int CART = 1;
  public static final int GRAPH = 2;
  public static final int DIST_GRAPH = 3;

  // Results of comparing groups and communicators.
  public static final int IDENT = 0;
  public static final int CONGRUENT = 1;
  public static final int SIMILAR = 2;
  public static final int UNEQUAL = 3;

  // Keys of predefined attributes.
  public static final int KEYVAL_INVALID = -1;
  public static final int TAG_UB = 0;
  public static final int HOST = 1;
  public static final int IO = 2;
  public static final int WTIME_IS_GLOBAL = 3;
  public static final int APPNUM = 4;
  public static final int LASTUSEDCODE = 5;
  public static final int UNIVERSE_SIZE = 6;
  public static final int WIN_BASE = 7;
  public static final int WIN_SIZE = 8;
  public static final int WIN_DISP_UNIT = 9;

  // The standard that this package covers; getVersion() tells the library's.
  public static final int VERSION = 3;
  public static final int SUBVERSION = 1;

  // Sizes.
  public static final int BSEND_OVERHEAD = 128;
  public static final int MAX_OBJECT_NAME = 64;
  public static final int MAX_PORT_NAME = 1024;
  public static final int MAX_DATAREP_STRING = 128;
  public static final int MAX_INFO_KEY = 36;
  public static final int MAX_INFO_VAL = 256;

  // Layouts of arrays.
  public static final int ORDER_C = 0;
  public static final int ORDER_FORTRAN = 1;
  public static final int DISTRIBUTE_BLOCK = 0;
  public static final int DISTRIBUTE_CYCLIC = 1;
  public static final int DISTRIBUTE_NONE = 2;
  public static final int DISTRIBUTE_DFLT_DARG = -1;

  // Files.
  public static final int MODE_CREATE = 1;
  public static final int MODE_RDONLY = 2;
  public static final int MODE_WRONLY = 4;
  public static final int MODE_RDWR = 8;
  public static final int MODE_DELETE_ON_CLOSE = 16;
  public static final int MODE_UNIQUE_OPEN = 32;
  public static final int MODE_EXCL = 64;
  public static final int MODE_APPEND = 128;
  public static final int MODE_SEQUENTIAL = 256;
  public static final int DISPLACEMENT_CURRENT = -54278278;
  public static final int SEEK_SET = 600;
  public static final int SEEK_CUR = 602;
  public static final int SEEK_END = 604;

  // Windows.
  public static final int MODE_NOCHECK = 1;
  public static final int MODE_NOPRECEDE = 2;
  public static final int MODE_NOPUT = 4;
  public static final int MODE_NOSTORE = 8;
  public static final int MODE_NOSUCCEED = 16;
  public static final int LOCK_EXCLUSIVE = 1;
  public static final int LOCK_SHARED = 2;

  // Error classes.
  public static final int SUCCESS = 0;
  public static final int ERR_BUFFER = 1;
  public static final int ERR_COUNT = 2;
  public static final int ERR_TYPE = 3;
  public static final int ERR_TAG = 4;
  public static final int ERR_COMM = 5;
  public static final int ERR_RANK = 6;
  public static final int ERR_REQUEST = 7;
  public static final int ERR_ROOT = 8;
  public static final int ERR_GROUP = 9;
  public static final int ERR_OP = 10;
  public static final int ERR_TOPOLOGY = 11;
  public static final int ERR_DIMS = 12;
  public static final int ERR_ARG = 13;
  public static final int ERR_UNKNOWN = 14;
  public static final int ERR_TRUNCATE = 15;
  public static final int ERR_OTHER = 16;
  public static final int ERR_INTERN = 17;
  public static final int ERR_IN_STATUS = 18;
  public static final int ERR_PENDING = 19;
  public static final int ERR_ACCESS = 20;
  public static final int ERR_AMODE = 21;
  public static final int ERR_ASSERT = 22;
  public static final int ERR_BAD_FILE = 23;
  public static final int ERR_BASE = 24;
  public static final int ERR_CONVERSION = 25;
  public static final int ERR_DISP = 26;
  public static final int ERR_DUP_DATAREP = 27;
  public static final int ERR_FILE_EXISTS = 28;
  public static final int ERR_FILE_IN_USE = 29;
  public static final int ERR_FILE = 30;
  public static final int ERR_INFO_KEY = 31;
  public static final int ERR_INFO_NOKEY = 32;
  public static final int ERR_INFO_VALUE = 33;
  public static final int ERR_INFO = 34;
  public static final int ERR_IO = 35;
  public static final int ERR_KEYVAL = 36;
  public static final int ERR_LOCKTYPE = 37;
  public static final int ERR_NAME = 38;
  public static final int ERR_NO_MEM = 39;
  public static final int ERR_NOT_SAME = 40;
  public static final int ERR_NO_SPACE = 41;
  public static final int ERR_NO_SUCH_FILE = 42;
  public static final int ERR_PORT = 43;
  public static final int ERR_QUOTA = 44;
  public static final int ERR_READ_ONLY = 45;
  public static final int ERR_RMA_CONFLICT = 46;
  public static final int ERR_RMA_SYNC = 47;
  public static final int ERR_SERVICE = 48;
  public static final int ERR_SIZE = 49;
  public static final int ERR_SPAWN = 50;
  public static final int ERR_UNSUPPORTED_DATAREP = 51;
  public static final int ERR_UNSUPPORTED_OPERATION = 52;
  public static final int ERR_WIN = 53;
  public static final int ERR_PROC_ABORTED = 74;
  public static final int ERR_LASTCODE = 92;
  public static final int ERR_SYSRESOURCE = -2;

  // Error handlers. ERRORS_ABORT also ends the whole job.
  public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
  public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;
  public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

  // Datatypes. BYTE is unsigned in reductions.
  public static final Datatype DATATYPE_NULL = new Datatype(null, Element.BYTE);
  public static final Datatype BYTE = new Datatype(io.gangway.Datatype.UINT8, Element.BYTE);
  public static final Datatype CHAR = new Datatype(io.gangway.Datatype.CHAR, Element.CHAR);
  public static final Datatype SHORT = new Datatype(io.gangway.Datatype.SHORT, Element.SHORT);
  public static final Datatype BOOLEAN = new Datatype(io.gangway.Datatype.UINT8, Element.BOOLEAN);
  public static final Datatype INT = new Datatype(io.gangway.Datatype.INT, Element.INT);
  public static final Datatype LONG = new Datatype(io.gangway.Datatype.LONG, Element.LONG);
  public static final Datatype FLOAT = new Datatype(io.gangway.Datatype.FLOAT, Element.FLOAT);
  public static final Datatype DOUBLE = new Datatype(io.gangway.Datatype.DOUBLE, Element.DOUBLE);
  public static final Datatype PACKED = new Datatype(io.gangway.Datatype.PACKED, Element.BYTE);
  public static final Datatype FLOAT_COMPLEX =
      new Datatype(io.gangway.Datatype.FLOAT_COMPLEX, Element.FLOAT);
  public static final Datatype DOUBLE_COMPLEX =
      new Datatype(io.gangway.Datatype.DOUBLE_COMPLEX, Element.DOUBLE);
  public static final Datatype INT2 = new Datatype(io.gangway.Datatype.INT_INT, Element.BYTE);
  public static final Datatype SHORT_INT =
      new Datatype(io.gangway.Datatype.SHORT_INT, Element.BYTE);
  public static final Datatype LONG_INT = new Datatype(io.gangway.Datatype.LONG_INT, Element.BYTE);
  public static final Datatype FLOAT_INT =
      new Datatype(io.gangway.Datatype.FLOAT_INT, Element.BYTE);
  public static final Datatype DOUBLE_INT =
      new Datatype(io.gangway.Datatype.DOUBLE_INT, Element.BYTE);

  // Layouts of the pair types.
  public static final Int2 int2 = new Int2();
  public static final ShortInt shortInt = new ShortInt();
  public static final LongInt longInt = new LongInt();
  public static final FloatInt floatInt = new FloatInt();
  public static final DoubleInt doubleInt = new DoubleInt();

  // Reductions.
  public static final Op MAX = new Op(io.gangway.Op.MAX);
  public static final Op MIN = new Op(io.gangway.Op.MIN);
  public static final Op SUM = new Op(io.gangway.Op.SUM);
  public static final Op PROD = new Op(io.gangway.Op.PRODUCT);
  public static final Op LAND = new Op(io.gangway.Op.LOGICAL_AND);
  public static final Op BAND = new Op(io.gangway.Op.BITWISE_AND);
  public static final Op LOR = new Op(io.gangway.Op.LOGICAL_OR);
  public static final Op BOR = new Op(io.gangway.Op.BITWISE_OR);
  public static final Op LXOR = new Op(io.gangway.Op.LOGICAL_XOR);
  public static final Op BXOR = new Op(io.gangway.Op.BITWISE_XOR);
  public static final Op MINLOC = new Op(io.gangway.Op.MIN_LOCATION);
  public static final Op MAXLOC = new Op(io.gangway.Op.MAX_LOCATION);
  public static final Op REPLACE = new Op(io.gangway.Op.REPLACE);
  public static final Op NO_OP = new Op(io.gangway.Op.NO_OP);

  // Predefined objects. None of them loads the library before it is used.
  public static final Intracomm COMM_WORLD = new Intracomm(Guard.WORLD, () -> Job.get().world());
  public static final Intracomm COMM_SELF =
      new Intracomm(new Guard(Errhandler.FATAL), () -> Job.get().self());
  public static final Request REQUEST_NULL = new Request(Guard.WORLD, null);
  public static final Group GROUP_EMPTY = new Group(io.gangway.Group::empty);
  public static final Info INFO_ENV = new Info(JobInfo::hints);
  public static final Info INFO_NULL = new Info(null);

  /** Has no use: every member is static. */
  public MPI() {}

  /** Starts MPI and returns a copy of the arguments: {@code MPI_Init}. */
  public static String[] Init(String[] args) throws MPIException {
    Job.start(THREAD_SINGLE);
    return args.clone();
  }

  /**
   * Starts MPI and returns the thread level asked for, or the highest that the library has: {@code
   * MPI_Init_thread}.
   */
  public static int InitThread(String[] args, int required) throws MPIException {
    return Job.start(required);
  }

  /** Returns the thread level that the start gave: {@code MPI_Query_thread}. */
  public static int queryThread() throws MPIException {
    return Guard.WORLD.get(Job::threadLevel);
  }

  /** Tells whether this thread started MPI: {@code MPI_Is_thread_main}. */
  public static boolean isThreadMain() throws MPIException {
    return Guard.WORLD.get(JobInfo::isMainThread);
  }

  /** Ends MPI, from any thread or a shutdown hook: {@code MPI_Finalize}. */
  public static void Finalize() throws MPIException {
    Guard.WORLD.run(() -> Job.get().finish());
  }

  /** Returns the seconds since some moment in the past: {@code MPI_Wtime}. */
  public static double wtime() throws MPIException {
    return Guard.WORLD.get(() -> Job.get().time());
  }

  /** Returns the resolution of {@link #wtime} in seconds: {@code MPI_Wtick}. */
  public static double wtick() throws MPIException {
    return Guard.WORLD.get(() -> Job.get().timeResolution());
  }

  /** Returns the version of the standard that the library follows: {@code MPI_Get_version}. */
  public static Version getVersion() {
    return new Version(Mpi.library().standardVersion());
  }

  /** Returns the library's description of itself: {@code MPI_Get_library_version}. */
  public static String getLibVersion() {
    return Mpi.library().description();
  }

  /** Returns the name of this rank's host: {@code MPI_Get_processor_name}. */
  public static String getProcessorName() throws MPIException {
    return Guard.WORLD.get(() -> Job.get().processorName());
  }

  /** Tells whether MPI has been started, through either API: {@code MPI_Initialized}. */
  public static boolean isInitialized() throws MPIException {
    return Mpi.current().isPresent();
  }

  /** Tells whether MPI has ended: {@code MPI_Finalized}. */
  public static boolean isFinalized() throws MPIException {
    return Mpi.current().filter(Mpi::isFinished).isPresent();
  }

  /** Gives buffered sends as much room as the array has: {@code MPI_Buffer_attach}. */
  public static void attachBuffer(byte[] buffer) throws MPIException {
    Guard.WORLD.run(() -> SendBuffer.attach(buffer));
  }

  /**
   * Waits for the buffered sends and returns the attached array, or null: {@code
   * MPI_Buffer_detach}.
   */
  public static byte @Nullable [] detachBuffer() throws MPIException {
    return Guard.WORLD.get(() -> Optional.ofNullable(SendBuffer.detach())).orElse(null);
  }

  /**
   * Passes a level to a preloaded profiler while MPI runs, and ignores the object: {@code
   * MPI_Pcontrol}.
   */
  public static void pControl(int level, @Nullable Object obj) {
    if (Mpi.current().filter(mpi -> !mpi.isFinished()).isPresent()) {
      io.gangway.NativeHandles.setProfilingLevel(level);
    }
  }

  /** Allocates a direct buffer of {@code byte} in native order. */
  public static ByteBuffer newByteBuffer(int capacity) {
    return Allocations.allocate(capacity, Byte.BYTES);
  }

  /** Allocates a direct buffer of {@code char} in native order. */
  public static CharBuffer newCharBuffer(int capacity) {
    return Allocations.allocate(capacity, Character.BYTES).asCharBuffer();
  }

  /** Allocates a direct buffer of {@code short} in native order. */
  public static ShortBuffer newShortBuffer(int capacity) {
    return Allocations.allocate(capacity, Short.BYTES).asShortBuffer();
  }

  /** Allocates a direct buffer of {@code int} in native order. */
  public static IntBuffer newIntBuffer(int capacity) {
    return Allocations.allocate(capacity, Integer.BYTES).asIntBuffer();
  }

  /** Allocates a direct buffer of {@code long} in native order. */
  public static LongBuffer newLongBuffer(int capacity) {
    return Allocations.allocate(capacity, Long.BYTES).asLongBuffer();
  }

  /** Allocates a direct buffer of {@code float} in native order. */
  public static FloatBuffer newFloatBuffer(int capacity) {
    return Allocations.allocate(capacity, Float.BYTES).asFloatBuffer();
  }

  /** Allocates a direct buffer of {@code double} in native order. */
  public static DoubleBuffer newDoubleBuffer(int capacity) {
    return Allocations.allocate(capacity, Double.BYTES).asDoubleBuffer();
  }

  /**
   * Returns a view from {@code offset} to the capacity, and sets the position and limit of {@code
   * buf} to the same range.
   */
  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return buf.clear().position(offset).slice().order(ByteOrder.nativeOrder());
  }

  /** Returns a view of an array from {@code offset} on. */
  public static ByteBuffer slice(byte[] buf, int offset) {
    return ByteBuffer.wrap(buf).slice(offset, buf.length - offset).order(ByteOrder.nativeOrder());
  }

  /**
   * Returns a view from {@code offset} to the capacity, and sets the position and limit of {@code
   * buf} to the same range.
   */
  public static CharBuffer slice(CharBuffer buf, int offset) {
    return buf.clear().position(offset).slice();
  }

  /** Returns a view of an array from {@code offset} on. */
  public static CharBuffer slice(char[] buf, int offset) {
    return CharBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /**
   * Returns a view from {@code offset} to the capacity, and sets the position and limit of {@code
   * buf} to the same range.
   */
  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return buf.clear().position(offset).slice();
  }

  /** Returns a view of an array from {@code offset} on. */
  public static ShortBuffer slice(short[] buf, int offset) {
    return ShortBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /**
   * Returns a view from {@code offset} to the capacity, and sets the position and limit of {@code
   * buf} to the same range.
   */
  public static IntBuffer slice(IntBuffer buf, int offset) {
    return buf.clear().position(offset).slice();
  }

  /** Returns a view of an array from {@code offset} on. */
  public static IntBuffer slice(int[] buf, int offset) {
    return IntBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /**
   * Returns a view from {@code offset} to the capacity, and sets the position and limit of {@code
   * buf} to the same range.
   */
  public static LongBuffer slice(LongBuffer buf, int offset) {
    return buf.clear().position(offset).slice();
  }

  /** Returns a view of an array from {@code offset} on. */
  public static LongBuffer slice(long[] buf, int offset) {
    return LongBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /**
   * Returns a view from {@code offset} to the capacity, and sets the position and limit of {@code
   * buf} to the same range.
   */
  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return buf.clear().position(offset).slice();
  }

  /** Returns a view of an array from {@code offset} on. */
  public static FloatBuffer slice(float[] buf, int offset) {
    return FloatBuffer.wrap(buf).slice(offset, buf.length - offset);
  }

  /**
   * Returns a view from {@code offset} to the capacity, and sets the position and limit of {@code
   * buf} to the same range.
   */
  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return buf.clear().position(offset).slice();
  }

  /** Returns a view of an array from {@code offset} on. */
  public static DoubleBuffer slice(double[] buf, int offset) {
    return DoubleBuffer.wrap(buf).slice(offset, buf.length - offset);
  }
}
