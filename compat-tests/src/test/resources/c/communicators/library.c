/* A native library that takes handles from Java and calls MPI itself. */
#include <jni.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define NATIVE(type, name, ...)                                                         \
  JNIEXPORT type JNICALL Java_io_gangway_compat_communicators_NativeHandlesTest_##name( \
      __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass owner, ##__VA_ARGS__)

#ifdef MPI_ABI_VERSION
#define FROM_FORTRAN(kind, number) MPI_##kind##_fromint(number)
#define TO_FORTRAN(kind, handle) MPI_##kind##_toint(handle)
#else
#define FROM_FORTRAN(kind, number) MPI_##kind##_f2c(number)
#define TO_FORTRAN(kind, handle) MPI_##kind##_c2f(handle)
#endif

/* Takes either form of a handle. */
#define HANDLE(type, kind, given) \
  (fortran ? FROM_FORTRAN(kind, (int)(given)) : (type)(intptr_t)(given))

/* Gives either form. */
#define NUMBER(kind, handle) (fortran ? TO_FORTRAN(kind, handle) : (jlong)(intptr_t)(handle))

NATIVE(jint, reduce, jboolean fortran, jlong comm, jlong type, jlong op, jint value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, HANDLE(MPI_Datatype, Type, type), HANDLE(MPI_Op, Op, op),
                HANDLE(MPI_Comm, Comm, comm));
  return value;
}

NATIVE(jint, groupRank, jboolean fortran, jlong group) {
  int rank = -1;
  MPI_Group_rank(HANDLE(MPI_Group, Group, group), &rank);
  return rank;
}

NATIVE(jlong, windowSize, jboolean fortran, jlong window) {
  const MPI_Aint *size = NULL;
  int found = 0;
  MPI_Win_get_attr(HANDLE(MPI_Win, Win, window), MPI_WIN_SIZE, (void *)&size, &found);
  return found ? *size : -1;
}

NATIVE(jlong, fileSize, jboolean fortran, jlong file) {
  MPI_Offset size = -1;
  MPI_File_get_size(HANDLE(MPI_File, File, file), &size);
  return size;
}

/* A communicator that numbers the world's ranks backwards. */
NATIVE(jlong, reversed, jboolean fortran) {
  int rank = 0;
  MPI_Comm comm;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
  return NUMBER(Comm, comm);
}

/* Frees a communicator, and returns this process's rank in it. */
NATIVE(jint, release, jboolean fortran, jlong handle) {
  int rank = -1;
  MPI_Comm comm = HANDLE(MPI_Comm, Comm, handle);
  MPI_Comm_rank(comm, &rank);
  return MPI_Comm_free(&comm) == MPI_SUCCESS ? rank : -1;
}

/* The group of the world's last rank. */
NATIVE(jlong, lastRank, jboolean fortran) {
  int last = 0;
  MPI_Group all;
  MPI_Group group;
  MPI_Comm_size(MPI_COMM_WORLD, &last);
  last--;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, 1, &last, &group);
  MPI_Group_free(&all);
  return NUMBER(Group, group);
}

#if MPI_VERSION >= 4
#define WIDEST(function) function##_c
typedef MPI_Count number;
typedef MPI_Count offset;
#else
#define WIDEST(function) function
typedef int number;
typedef MPI_Aint offset;
#endif

/* Types of C's own. The last three have large-count constructors where the library does. */
NATIVE(jlong, datatype, jboolean fortran, jint which) {
  MPI_Datatype types[] = {MPI_UNSIGNED_LONG, MPI_LONG_DOUBLE, MPI_DATATYPE_NULL};
  MPI_Datatype *type = &types[which < 2 ? which : 2];
  if (which == 2) {
    WIDEST(MPI_Type_create_struct)
    (2, (number[]){3, 1}, (offset[]){0, 8}, (MPI_Datatype[]){MPI_CHAR, MPI_LONG}, type);
  } else if (which == 3) {
    WIDEST(MPI_Type_create_subarray)
    (2, (number[]){4, 5}, (number[]){2, 3}, (number[]){1, 0}, MPI_ORDER_FORTRAN, MPI_INT, type);
  } else if (which == 4) {
    WIDEST(MPI_Type_create_darray)
    (6, 1, 2, (number[]){7, 9}, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
     (int[]){MPI_DISTRIBUTE_DFLT_DARG, 2}, (int[]){2, 3}, MPI_ORDER_C, MPI_SHORT, type);
  }
  return NUMBER(Type, *type);
}

/* One byte, at a displacement that only a large-count constructor can take. */
NATIVE(jlong, farByte, jboolean oneLength) {
  MPI_Datatype type;
  const number far[] = {(number)(1LL << 31)};
  if (oneLength) {
    WIDEST(MPI_Type_create_indexed_block)(1, 1, far, MPI_BYTE, &type);
  } else {
    WIDEST(MPI_Type_indexed)(1, (number[]){1}, far, MPI_BYTE, &type);
  }
  return (jlong)(intptr_t)type;
}

static void append_digits(void *in, void *inOut, int *count,
                          __attribute__((unused)) MPI_Datatype *type) {
  for (int i = 0; i < *count; i++) {
    ((int *)inOut)[i] += 10 * ((const int *)in)[i];
  }
}

NATIVE(jlong, appending, jboolean fortran) {
  MPI_Op op;
  MPI_Op_create(append_digits, 0, &op);
  return NUMBER(Op, op);
}

/* A window of four ints, the first of which is 40 more than the rank. */
NATIVE(jlong, window, jboolean fortran) {
  int *cells = NULL;
  MPI_Win window;
  MPI_Win_allocate(4 * sizeof *cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, (void *)&cells,
                   &window);
  MPI_Comm_rank(MPI_COMM_WORLD, cells);
  *cells += 40;
  return NUMBER(Win, window);
}

NATIVE(jboolean, freeWindow, jboolean fortran, jlong handle) {
  MPI_Win window = HANDLE(MPI_Win, Win, handle);
  return MPI_Win_free(&window) == MPI_SUCCESS;
}

/* Opens a file to read every other int, from the second on. */
NATIVE(jlong, file, jboolean fortran, jstring path) {
  const char *name = (*env)->GetStringUTFChars(env, path, NULL);
  MPI_File file;
  MPI_Datatype pattern;
  MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_RDONLY | MPI_MODE_UNIQUE_OPEN, MPI_INFO_NULL, &file);
  (*env)->ReleaseStringUTFChars(env, path, name);
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &pattern);
  MPI_Type_commit(&pattern);
  MPI_File_set_view(file, sizeof(int), MPI_INT, pattern, "native", MPI_INFO_NULL);
  MPI_Type_free(&pattern);
  return NUMBER(File, file);
}

NATIVE(jboolean, closeFile, jboolean fortran, jlong handle) {
  MPI_File file = HANDLE(MPI_File, File, handle);
  return MPI_File_close(&file) == MPI_SUCCESS;
}

static int arrived;

NATIVE(jlong, startReceive, jboolean fortran, jlong comm) {
  MPI_Request request;
  MPI_Irecv(&arrived, 1, MPI_INT32_T, MPI_ANY_SOURCE, 0, (MPI_Comm)(intptr_t)comm, &request);
  return NUMBER(Request, request);
}

NATIVE(jint, received) { return arrived; }

#ifdef MPI_SESSION_NULL
#ifndef MPI_ABI_VERSION
#ifdef MPICH
/* Some releases of this family lack the conversions, though both forms are the same int. */
#undef MPI_Session_c2f
#undef MPI_Session_f2c
#define MPI_Session_c2f(session) (session)
#define MPI_Session_f2c(number) (number)
#endif
#endif

NATIVE(jlong, session, jboolean fortran) {
  MPI_Session session;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  return NUMBER(Session, session);
}

NATIVE(jint, processSets, jboolean fortran, jlong session) {
  int count = -1;
  MPI_Session_get_num_psets(HANDLE(MPI_Session, Session, session), MPI_INFO_NULL, &count);
  return count;
}

NATIVE(jboolean, finishSession, jboolean fortran, jlong handle) {
  MPI_Session session = HANDLE(MPI_Session, Session, handle);
  return MPI_Session_finalize(&session) == MPI_SUCCESS;
}
#endif

/* A library that comes without a header is newer than the one that stands in for it. */
#pragma weak MPI_Get_hw_resource_info
int MPI_Get_hw_resource_info(MPI_Info *info);

NATIVE(jint, standard) {
  int major = 0;
  int minor = 0;
  MPI_Get_version(&major, &minor);
  return major * 10 + minor;
}

/* What the library says of the hardware or of the job's start, as Java prints a map. */
NATIVE(jstring, describe, jboolean hardware) {
  MPI_Info info = MPI_INFO_ENV;
  if (hardware) {
    MPI_Get_hw_resource_info(&info);
  }
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  int keys = 0;
  MPI_Info_get_nkeys(info, &keys);
  fputc('{', out);
  for (int i = 0; i < keys; i++) {
    char key[MPI_MAX_INFO_KEY + 1];
    char value[MPI_MAX_INFO_VAL + 1];
    int found = 0;
    MPI_Info_get_nthkey(info, i, key);
    MPI_Info_get(info, key, MPI_MAX_INFO_VAL, value, &found);
    fprintf(out, "%s%s=%s", i == 0 ? "" : ", ", key, value);
  }
  fputc('}', out);
  fclose(out);
  if (hardware) {
    MPI_Info_free(&info);
  }
  jstring result = (*env)->NewStringUTF(env, text);
  free(text);
  return result;
}
