/* Native memory, and the buffers through which Java sees it. */
#include "gangway.h"

#include <stdlib.h>
#include <string.h>

#define CHAPTER MemoryCalls

SHIM(jlong, allocate, jlong bytes) { return (jlong)(intptr_t)calloc(1, (size_t)bytes); }

SHIM(void, free, jlong address) { free(PTR(address)); }

SHIM(void, copy, jlong from, jlong to, jlong bytes) { memcpy(PTR(to), PTR(from), (size_t)bytes); }

SHIM(jboolean, equal, jlong first, jlong second, jlong bytes) {
  return memcmp(PTR(first), PTR(second), (size_t)bytes) == 0;
}

SHIM(jlong, addressOf, jobject buffer) {
  return (jlong)(intptr_t)(*env)->GetDirectBufferAddress(env, buffer);
}

SHIM(jobject, view, jlong address, jint bytes) {
  return (*env)->NewDirectByteBuffer(env, PTR(address), bytes);
}
