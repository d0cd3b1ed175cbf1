/*
 * What every chapter of the shim shares. The shim holds no policy: a function takes primitives,
 * calls MPI and returns the error code. Java checks arguments and builds exceptions. What Gangway
 * calls for itself goes by its PMPI_ name, which keeps it from profilers.
 */
#ifndef GANGWAY_H
#define GANGWAY_H

#include <jni.h>
#include <stddef.h>
#include <stdint.h>

#ifdef GW_ABI_STANDARD
#include <mpi_abi.h>
#else
#include <mpi.h>
#endif

/* Java reads a 4-byte MPICH handle from a zeroed 8-byte slot. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the shim needs a little-endian machine");
_Static_assert(sizeof(MPI_Aint) == sizeof(jlong), "the shim needs a 64-bit machine");

/* Defines the native method `name` of the Java class that the file names as CHAPTER. */
#define SHIM(type, name, ...) SHIM_IN(CHAPTER, type, name, ##__VA_ARGS__)
#define SHIM_IN(chapter, type, name, ...) SHIM_NAMED(chapter, type, name, ##__VA_ARGS__)
#define SHIM_NAMED(chapter, type, name, ...)                        \
  JNIEXPORT type JNICALL Java_io_gangway_bridge_##chapter##_##name( \
      __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass owner, ##__VA_ARGS__)

/* Handles are pointers or ints, by ABI. Java holds each as a positive long. */
#define HANDLE(h) (sizeof(h) == 4 ? (jlong)(uint32_t)(uintptr_t)(h) : (jlong)(uintptr_t)(h))
#define PTR(address) ((void *)(intptr_t)(address))
#define COMM(h) ((MPI_Comm)(intptr_t)(h))
#define TYPE(h) ((MPI_Datatype)(intptr_t)(h))
#define OP(h) ((MPI_Op)(intptr_t)(h))
#define GROUP(h) ((MPI_Group)(intptr_t)(h))
#define INFO(h) ((MPI_Info)(intptr_t)(h))
#define REQUEST(h) ((MPI_Request)(intptr_t)(h))
#define MESSAGE(h) ((MPI_Message)(intptr_t)(h))

/* The result of a function that starts an operation: its request, or the negated error code. */
static inline jlong gw_started(int error, const MPI_Request *request) {
  return error == MPI_SUCCESS ? HANDLE(*request) : -(jlong)error;
}

/* The address of a global symbol, or NULL. */
void *gw_symbol(const char *name);

/*
 * Calls a function newer than MPI 3.1, which the header may not declare and the library may not
 * have. No prototype converts the arguments, so each must already have its exact type.
 */
#define OPTIONAL(function, ...)                                               \
  ({                                                                          \
    static int (*gw_found)();                                                 \
    if (gw_found == NULL) {                                                   \
      gw_found = (int (*)())gw_symbol(#function);                             \
    }                                                                         \
    gw_found == NULL ? MPI_ERR_UNSUPPORTED_OPERATION : gw_found(__VA_ARGS__); \
  })

#endif
