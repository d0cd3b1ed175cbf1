/* What other languages and tools in the process need. */
#include "gangway.h"

#define CHAPTER InteropCalls

#if defined(GW_ABI_OPENMPI)
#define TO_FORTRAN(kind, h) MPI_##kind##_c2f(h)
#define COMM_FROM_FORTRAN(number) MPI_Comm_f2c(number)
#elif defined(GW_ABI_MPICH)
/* Both forms are one int. Newer headers declare functions for this, which older libraries lack. */
#define TO_FORTRAN(kind, h) (h)
#define COMM_FROM_FORTRAN(number) (number)

/* The top six bits say how an object is stored and of what kind it is. */
static int is_mpich_communicator(jlong handle) {
  return COMM(handle) == MPI_COMM_WORLD || COMM(handle) == MPI_COMM_SELF ||
         handle >> 8 == 0x840000 || handle >> 26 == 0xC4000000 >> 26;
}
#else
#define TO_FORTRAN(kind, h) MPI_##kind##_toint(h)
#define COMM_FROM_FORTRAN(number) MPI_Comm_fromint(number)

/* The standard ABI keeps smaller values for predefined handles. */
enum { FIRST_USER_HANDLE = 4096 };
#endif

SHIM(jint, fortranCommunicator, jlong handle) { return TO_FORTRAN(Comm, COMM(handle)); }

SHIM(jint, fortranGroup, jlong handle) { return TO_FORTRAN(Group, GROUP(handle)); }

SHIM(jint, fortranDatatype, jlong handle) { return TO_FORTRAN(Type, TYPE(handle)); }

SHIM(jint, fortranOp, jlong handle) { return TO_FORTRAN(Op, OP(handle)); }

SHIM(jint, fortranWindow, jlong handle) { return TO_FORTRAN(Win, (MPI_Win)(intptr_t)handle); }

SHIM(jint, fortranFile, jlong handle) {
#ifdef GW_ABI_MPICH
  return MPI_File_c2f(PTR(handle));
#else
  return TO_FORTRAN(File, PTR(handle));
#endif
}

SHIM(jlong, communicatorOfFortran, jint number) {
  MPI_Comm comm = COMM_FROM_FORTRAN(number);
  return HANDLE(comm);
}

SHIM(jboolean, mayBeCommunicator, jlong handle) {
#if defined(GW_ABI_OPENMPI)
  /* A handle is a pointer, which may not be followed. The Fortran table lists all that exist. */
  for (int number = 0; number < (1 << 20) && handle != 0; number++) {
    if (MPI_Comm_f2c(number) == COMM(handle)) {
      return JNI_TRUE;
    }
  }
  return JNI_FALSE;
#elif defined(GW_ABI_MPICH)
  return is_mpich_communicator(handle);
#else
  return COMM(handle) == MPI_COMM_WORLD || COMM(handle) == MPI_COMM_SELF ||
         handle >= FIRST_USER_HANDLE;
#endif
}

SHIM(jint, isMainThread, jlong flag) { return MPI_Is_thread_main(PTR(flag)); }

SHIM(jint, profilingLevel, jint level) { return MPI_Pcontrol(level); }
