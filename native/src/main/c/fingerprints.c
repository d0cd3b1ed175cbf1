/* Tells a thread's calls apart by the top of its stack, with no frame named and nothing allocated.
 */
#include "gangway.h"

#include <jvmti.h>

#define CHAPTER FingerprintCalls

enum { MOST_FRAMES = 64 };

static jvmtiEnv *tools;

SHIM(jint, start) {
  JavaVM *vm = NULL;
  return (*env)->GetJavaVM(env, &vm) == JNI_OK &&
                 (*vm)->GetEnv(vm, (void **)&tools, JVMTI_VERSION_1_2) == JNI_OK
             ? MOST_FRAMES
             : 0;
}

static uint64_t mix(uint64_t hash, uint64_t value) {
  uint64_t product = (hash ^ value) * 0x9e3779b97f4a7c15U;
  return product ^ product >> 32U;
}

SHIM(jlong, take, jint most) {
  jvmtiFrameInfo frames[MOST_FRAMES];
  jint count = 0;
  if (tools == NULL || most > MOST_FRAMES ||
      (*tools)->GetStackTrace(tools, NULL, 0, most, frames, &count) != JVMTI_ERROR_NONE) {
    return 0;
  }
  uint64_t hash = 0;
  for (jint i = 0; i < count; i++) {
    hash = mix(mix(hash, (uintptr_t)frames[i].method), (uint64_t)frames[i].location);
  }
  return (jlong)hash;
}
