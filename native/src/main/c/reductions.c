/* Local reductions, and the callback through which MPI reaches those written in Java. */
#include "gangway.h"

#define CHAPTER ReductionCalls

static JavaVM *machine;
static jclass handler;
static jmethodID combine;
static jlong lost_calls;

static void call_java(void *in, void *inOut, jlong count, MPI_Datatype type) {
  JNIEnv *env = NULL;
  jboolean handled = JNI_FALSE;
  /* A progress thread of the library's own is not yet known to the JVM. */
  int foreign = (*machine)->GetEnv(machine, (void **)&env, JNI_VERSION_1_8) != JNI_OK;
  if (!foreign || (*machine)->AttachCurrentThreadAsDaemon(machine, (void **)&env, NULL) == JNI_OK) {
    handled = (*env)->CallStaticBooleanMethod(env, handler, combine, (jlong)(intptr_t)in,
                                              (jlong)(intptr_t)inOut, count, HANDLE(type));
    if ((*env)->ExceptionCheck(env)) {
      (*env)->ExceptionClear(env);
      handled = JNI_FALSE;
    }
    if (foreign) {
      (*machine)->DetachCurrentThread(machine);
    }
  }
  if (!handled) {
    __atomic_add_fetch(&lost_calls, 1, __ATOMIC_SEQ_CST);
  }
}

/* NOLINTBEGIN(readability-non-const-parameter): MPI fixes these signatures. */
static void called(void *in, void *inOut, int *count, MPI_Datatype *type) {
  call_java(in, inOut, *count, *type);
}

static void called_wide(void *in, void *inOut, MPI_Count *count, MPI_Datatype *type) {
  call_java(in, inOut, *count, *type);
}
/* NOLINTEND(readability-non-const-parameter) */

SHIM(jint, create, jboolean commutative, jlong result) {
  if (handler == NULL) {
    combine = (*env)->GetStaticMethodID(env, owner, "combine", "(JJJJ)Z");
    if (combine == NULL || (*env)->GetJavaVM(env, &machine) != JNI_OK) {
      return MPI_ERR_INTERN;
    }
    handler = (*env)->NewGlobalRef(env, owner);
  }
  return gw_symbol("MPI_Op_create_c") != NULL
             ? OPTIONAL(MPI_Op_create_c, called_wide, (int)commutative, PTR(result))
             : MPI_Op_create(called, commutative, PTR(result));
}

SHIM(jlong, lostCalls) { return __atomic_load_n(&lost_calls, __ATOMIC_SEQ_CST); }

SHIM(jint, reduceLocal, jlong input, jlong inOut, jint count, jlong type, jlong op) {
  return MPI_Reduce_local(PTR(input), PTR(inOut), count, TYPE(type), OP(op));
}

SHIM(jint, tryOut, jlong input, jlong inOut, jint count, jlong type, jlong op) {
  return PMPI_Reduce_local(PTR(input), PTR(inOut), count, TYPE(type), OP(op));
}
