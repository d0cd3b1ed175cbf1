/*
 * What loading needs from the C library before any MPI is open. It is the same for every ABI, and
 * knows no MPI. Text arrives as bytes that end in NUL, and leaves as bytes without it.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <jni.h>
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* glibc 2.34 gave these functions a new version, which the older systems of clusters lack. */
#if defined(__x86_64__)
#define FIRST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.2.5")
#else
#define FIRST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.17")
#endif
FIRST_VERSION(dladdr);
FIRST_VERSION(dlerror);
FIRST_VERSION(dlopen);
FIRST_VERSION(dlsym);

#define LIBC(type, name, ...)                                     \
  JNIEXPORT type JNICALL Java_io_gangway_bridge_load_Libc_##name( \
      __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass owner, __VA_ARGS__)

/* Declares `name` as a copy of a Java array, which is written back when the scope ends. */
#define BORROW(name, array, failure)                                                     \
  __attribute__((cleanup(give_back)))                                                    \
  const loan name##_loan = {env, array, (*env)->GetByteArrayElements(env, array, NULL)}; \
  char *const name = (char *)name##_loan.bytes;                                          \
  if ((name) == NULL) return failure /* An OutOfMemoryError is pending. */

typedef struct {
  JNIEnv *env;
  jbyteArray array;
  jbyte *bytes;
} loan;

static void give_back(const loan *lent) {
  if (lent->bytes != NULL) {
    (*lent->env)->ReleaseByteArrayElements(lent->env, lent->array, lent->bytes, 0);
  }
}

static jbyteArray to_java(JNIEnv *env, const char *text) {
  if (text == NULL) {
    return NULL;
  }
  jsize length = (jsize)strlen(text);
  jbyteArray array = (*env)->NewByteArray(env, length);
  if (array != NULL) {
    (*env)->SetByteArrayRegion(env, array, 0, length, (const jbyte *)text);
  }
  return array;
}

LIBC(jbyteArray, variable, jbyteArray name_bytes) {
  BORROW(name, name_bytes, NULL);
  return to_java(env, getenv(name));
}

LIBC(jboolean, define, jbyteArray name_bytes, jbyteArray value_bytes) {
  BORROW(name, name_bytes, JNI_FALSE);
  BORROW(value, value_bytes, JNI_FALSE);
  return setenv(name, value, 0) == 0;
}

/* Returns the error in the same call, because the JVM's own next dlsym would discard it. */
LIBC(jbyteArray, open, jbyteArray file_bytes, jboolean global, jlongArray out) {
  BORROW(file, file_bytes, NULL);
  jlong handle = (intptr_t)dlopen(file, RTLD_LAZY | (global ? RTLD_GLOBAL : RTLD_LOCAL));
  if (handle == 0) {
    return to_java(env, dlerror());
  }
  (*env)->SetLongArrayRegion(env, out, 0, 1, &handle);
  return NULL;
}

LIBC(jlong, symbol, jlong handle, jbyteArray name_bytes) {
  BORROW(name, name_bytes, 0);
  return (intptr_t)dlsym(handle == 0 ? RTLD_DEFAULT : (void *)(intptr_t)handle, name);
}

LIBC(jbyteArray, file, jlong address) {
  Dl_info info = {0};
  return dladdr((void *)(intptr_t)address, &info) == 0 ? NULL : to_java(env, info.dli_fname);
}

LIBC(jint, invoke, jlong function, jbyteArray first_bytes, jbyteArray second_bytes) {
  BORROW(first, first_bytes, 0);
  BORROW(second, second_bytes, 0);
  return ((int (*)(void *, void *))(intptr_t)function)(first, second);
}

LIBC(jint, peer, jint descriptor) {
  struct ucred peer = {0};
  socklen_t size = sizeof peer;
  return getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}

LIBC(jlong, send, jint descriptor, jbyteArray text_bytes) {
  BORROW(text, text_bytes, -1);
  return write(descriptor, text, strlen(text));
}

LIBC(jlong, skip, jint descriptor, jint millis) {
  enum { LINE_BYTES = 256 };
  char line[LINE_BYTES];
  struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
  return poll(&wanted, 1, millis) > 0 ? read(descriptor, line, sizeof line) : 0;
}
