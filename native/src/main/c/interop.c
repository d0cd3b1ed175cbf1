/* What other languages and tools in the process need. */
#include "gangway.h"

#define CHAPTER InteropCalls

/* In the order of HandleKind.java. */
enum { COMMUNICATOR, GROUP, DATATYPE, OPERATION, WINDOW, PARALLEL_FILE, SESSION, REQUEST };

/* No object lies in the first page, where the standard ABI keeps its predefined handles. */
enum { FIRST_ADDRESS = 4096 };

#if defined(GW_ABI_MPICH)
/* Both forms are one int, except for files. Older libraries lack functions for the others. */
SHIM(jint, toFortran, jint kind, jlong handle) {
  return kind == PARALLEL_FILE ? MPI_File_c2f(PTR(handle)) : (jint)handle;
}

SHIM(jlong, fromFortran, jint kind, jint number) {
  if (kind != PARALLEL_FILE) {
    return (uint32_t)number;
  }
  return (jlong)(intptr_t)MPI_File_f2c(number);
}

/* The top two bits say how an object is stored, and the next four of what kind it is. */
SHIM(jboolean, mayBe, jint kind, jlong handle) {
  enum { NOT_STORED, BUILT_IN, DIRECT };
  static const int codes[] = {1, 2, 3, 6, 8, 0, 14, 11};
  if (kind == PARALLEL_FILE) {
    return handle >= FIRST_ADDRESS;
  }
  jlong storage = handle >> 30;
  if (handle >> 32 != 0 || storage == NOT_STORED || (handle >> 26 & 15) != codes[kind]) {
    return JNI_FALSE;
  }
  if (kind == COMMUNICATOR && storage == BUILT_IN) {
    return COMM(handle) == MPI_COMM_WORLD || COMM(handle) == MPI_COMM_SELF;
  }
  return kind != COMMUNICATOR || storage != DIRECT || handle >> 8 == 0x840000;
}
#else
#if defined(GW_ABI_OPENMPI)
#define TO_FORTRAN(kind) MPI_##kind##_c2f
#define FROM_FORTRAN(kind) MPI_##kind##_f2c

/* The header may be older than sessions. Java has made sure that the library has them. */
#define MPI_Session_c2f(handle) OPTIONAL(MPI_Session_c2f, handle)
#define MPI_Session_f2c(number) ((void *(*)(int))gw_symbol("MPI_Session_f2c"))(number)
#else
#define TO_FORTRAN(kind) MPI_##kind##_toint
#define FROM_FORTRAN(kind) MPI_##kind##_fromint
#endif

SHIM(jint, toFortran, jint kind, jlong handle) {
  switch (kind) {
    case COMMUNICATOR:
      return TO_FORTRAN(Comm)(PTR(handle));
    case GROUP:
      return TO_FORTRAN(Group)(PTR(handle));
    case DATATYPE:
      return TO_FORTRAN(Type)(PTR(handle));
    case OPERATION:
      return TO_FORTRAN(Op)(PTR(handle));
    case WINDOW:
      return TO_FORTRAN(Win)(PTR(handle));
    case PARALLEL_FILE:
      return TO_FORTRAN(File)(PTR(handle));
    default:
      return TO_FORTRAN(Session)(PTR(handle));
  }
}

static void *from_fortran(int kind, int number) {
  switch (kind) {
    case COMMUNICATOR:
      return FROM_FORTRAN(Comm)(number);
    case GROUP:
      return FROM_FORTRAN(Group)(number);
    case DATATYPE:
      return FROM_FORTRAN(Type)(number);
    case OPERATION:
      return FROM_FORTRAN(Op)(number);
    case WINDOW:
      return FROM_FORTRAN(Win)(number);
    case PARALLEL_FILE:
      return FROM_FORTRAN(File)(number);
    case SESSION:
      return FROM_FORTRAN(Session)(number);
    default:
      return FROM_FORTRAN(Request)(number);
  }
}

SHIM(jlong, fromFortran, jint kind, jint number) {
#if defined(GW_ABI_STANDARD)
  /* No request is predefined, and MPICH follows such a number without checking it. */
  if (kind == REQUEST && number >= -1 && number < FIRST_ADDRESS) {
    return 0;
  }
#endif
  return (jlong)(intptr_t)from_fortran(kind, number);
}

#if defined(GW_ABI_OPENMPI)
/*
 * A handle is a pointer, which may not be followed. The Fortran tables list all that exist, except
 * that datatypes and requests enter theirs only when asked to. The first session is the null one.
 */
SHIM(jboolean, mayBe, jint kind, jlong handle) {
  if (handle < FIRST_ADDRESS || kind == DATATYPE || kind == REQUEST) {
    return handle >= FIRST_ADDRESS;
  }
  for (int number = kind == SESSION; number < (1 << 20); number++) {
    if (from_fortran(kind, number) == PTR(handle)) {
      return JNI_TRUE;
    }
  }
  return JNI_FALSE;
}
#else
/* Small values are predefined handles. Java has dealt with those of reductions. */
SHIM(jboolean, mayBe, jint kind, jlong handle) {
  switch (handle < FIRST_ADDRESS ? kind : -1) {
    case COMMUNICATOR:
      return COMM(handle) == MPI_COMM_WORLD || COMM(handle) == MPI_COMM_SELF;
    case GROUP:
      return GROUP(handle) == MPI_GROUP_EMPTY;
    case DATATYPE:
      return handle >> 8 == HANDLE(MPI_DATATYPE_NULL) >> 8;
    default:
      return handle >= FIRST_ADDRESS;
  }
}
#endif
#endif

SHIM(jint, isCommutative, jlong op, jlong flag) { return MPI_Op_commutative(OP(op), PTR(flag)); }

SHIM(jint, isMainThread, jlong flag) { return MPI_Is_thread_main(PTR(flag)); }

SHIM(jint, profilingLevel, jint level) { return MPI_Pcontrol(level); }
