package mpi;

import io.gangway.Mpi;
import io.gangway.internal.report.Dialect;
import io.gangway.mpj.Arrival;
import io.gangway.mpj.Channel;
import io.gangway.mpj.Element;
import io.gangway.mpj.Launch;
import io.gangway.mpj.Lifetime;
import io.gangway.mpj.Outbox;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Starts and ends MPI, and holds its constants. Most of those are not final, as in MPJ Express. */
@SuppressWarnings({"NonFinalStaticField", "NullAway.Init"}) // Init sets the rest.
public class MPI {
  public static final boolean DEBUG = true;
  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();
  public static final int IDENT = 0;
  public static final int SIMILAR = 1;
  public static final int UNEQUAL = 2;
  public static final int CONGRUENT = 3;

  public static int UNDEFINED = -1;
  public static int ANY_SOURCE = Channel.ANY;
  public static int ANY_TAG = Channel.ANY;
  public static int PROC_NULL = Channel.NO_RANK;
  public static int GRAPH = 1;
  public static int CART = 2;
  public static int TAG_UB = 1;
  public static int HOST = 2;
  public static int IO = 3;
  public static int THREAD_SINGLE = 1;
  public static int THREAD_FUNNELED = 2;
  public static int THREAD_SERIALIZED = 3;
  public static int THREAD_MULTIPLE = 4;
  public static int BSEND_OVERHEAD;
  public static int SEND_OVERHEAD;
  public static int RECV_OVERHEAD;
  public static boolean isOldSelected;

  public static Datatype NULL = new BasicType(Element.NONE);
  public static Datatype BYTE = new BasicType(Element.BYTE);
  public static Datatype CHAR = new BasicType(Element.CHAR);
  public static Datatype SHORT = new BasicType(Element.SHORT);
  public static Datatype BOOLEAN = new BasicType(Element.BOOLEAN);
  public static Datatype INT = new BasicType(Element.INT);
  public static Datatype LONG = new BasicType(Element.LONG);
  public static Datatype FLOAT = new BasicType(Element.FLOAT);
  public static Datatype DOUBLE = new BasicType(Element.DOUBLE);
  public static Datatype PACKED = new BasicType(Element.PACKED);
  public static Datatype LB = new BasicType(Element.LB);
  public static Datatype UB = new BasicType(Element.UB);
  public static Datatype OBJECT = new BasicType(Element.OBJECT);
  public static Datatype SHORT2 = new Contiguous(2, SHORT);
  public static Datatype INT2 = new Contiguous(2, INT);
  public static Datatype LONG2 = new Contiguous(2, LONG);
  public static Datatype FLOAT2 = new Contiguous(2, FLOAT);
  public static Datatype DOUBLE2 = new Contiguous(2, DOUBLE);

  public static Op MAX = new Op(io.gangway.Op.MAX);
  public static Op MIN = new Op(io.gangway.Op.MIN);
  public static Op SUM = new Op(io.gangway.Op.SUM);
  public static Op PROD = new Op(io.gangway.Op.PRODUCT);
  public static Op LAND = new Op(io.gangway.Op.LOGICAL_AND);
  public static Op BAND = new Op(io.gangway.Op.BITWISE_AND);
  public static Op LOR = new Op(io.gangway.Op.LOGICAL_OR);
  public static Op BOR = new Op(io.gangway.Op.BITWISE_OR);
  public static Op LXOR = new Op(io.gangway.Op.LOGICAL_XOR);
  public static Op BXOR = new Op(io.gangway.Op.BITWISE_XOR);
  public static Op MAXLOC = new Op(new Maxloc(), true);
  public static Op MINLOC = new Op(new Minloc(), true);

  public static Errhandler ERRORS_ARE_FATAL = new Errhandler();
  public static Errhandler ERRORS_RETURN = new Errhandler();
  public static Status EMPTY_STATUS = new Status().describe(Arrival.NONE, 1, 0);
  public static Request REQUEST_NULL = new Request();
  public static Group GROUP_EMPTY = new Group(new int[0], Group.EMPTY);
  public static Group GROUP_NULL = new Group(new int[0], Group.NULL);
  public static Comm COMM_NULL = new Comm(GROUP_NULL);
  public static Intracomm COMM_WORLD;
  public static Comm COMM_SELF;

  private static final double EPOCH_SECONDS = System.currentTimeMillis() / 1e3;
  private static final long EPOCH_NANOS = System.nanoTime();

  private static volatile @Nullable Thread initialiser;
  private static volatile Errhandler handler = ERRORS_RETURN;

  /** For classes that extend this one to get its names. */
  public MPI() {}

  /** Starts MPI, and returns the arguments without the launcher's three. */
  public static synchronized String[] Init(String[] args) throws MPIException {
    Dialect.MPJ_EXPRESS.requireOfCaller();
    Mpi mpi = MPIException.from(Lifetime::init);
    if (COMM_WORLD == null) {
      COMM_WORLD = new Intracomm(mpi.world());
      COMM_SELF = new Intracomm(mpi.self());
    }
    if (initialiser == null) {
      initialiser = Thread.currentThread();
    }
    return Launch.ownArguments(args);
  }

  /** Like {@link #Init}. Any thread may make any call, whatever level is asked for. */
  public static String[] initThread(int required, int provided, String[] args) {
    return Init(args);
  }

  /** Waits for the other ranks, and ends MPI. Under the launcher, {@link #Init} may follow. */
  public static void Finalize() throws MPIException {
    MPIException.around(() -> Lifetime.finalizeOn(job()));
    initialiser = null;
  }

  static Mpi job() {
    return Mpi.current().orElseThrow(() -> new MPIException("MPI.Init has not been called"));
  }

  /** Whether MPI has started and not ended. */
  public static boolean Initialized() throws MPIException {
    return initialiser != null && !job().isFinished();
  }

  /** Whether this thread called {@link #Init}. */
  public static boolean isMainThread() {
    return Thread.currentThread().equals(initialiser);
  }

  /** Returns {@link #THREAD_MULTIPLE}. */
  public static int queryThread() {
    return THREAD_MULTIPLE;
  }

  /** The name of this rank's host. */
  public static String Get_processor_name() throws MPIException {
    return MPIException.from(() -> job().processorName());
  }

  /** Seconds since 1970, with their fraction. */
  public static double Wtime() throws MPIException {
    return EPOCH_SECONDS + (System.nanoTime() - EPOCH_NANOS) / 1e9;
  }

  /** The resolution of {@link #Wtime}. */
  public static double Wtick() throws MPIException {
    return Math.ulp(Wtime());
  }

  /** Does nothing, since a buffered send finds its own room. */
  public static void Buffer_attach(ByteBuffer buffer) throws MPIException {}

  /** The same, as mpiJava has it. */
  public static void Buffer_attach(byte[] buffer) throws MPIException {}

  /** Waits until the buffered sends have left. */
  public static void Buffer_detach() throws MPIException {
    MPIException.around(Outbox::awaitBuffered);
  }

  /** Only notes the handler: errors are always thrown, as in MPJ Express. */
  public static void Errorhandler_set(Errhandler errhandler) throws MPIException {
    handler = errhandler;
  }

  /** The handler that was last set. */
  public static Errhandler Errorhandler_get() throws MPIException {
    return handler;
  }
}
