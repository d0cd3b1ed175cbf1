/*
 * The arena behind a buffer that was made from a MemorySegment. The JDK keeps an arena open while
 * its own I/O uses such a buffer, but has no public way to do that, so this makes the same calls.
 */
#include "gangway.h"

#define CHAPTER SegmentCalls

/* Set before any other call. Their classes belong to java.base, and are never unloaded. */
static jfieldID segment;
static jmethodID session_of;
static jmethodID is_closeable;
static jmethodID acquire;
static jmethodID release;

static jmethodID method(JNIEnv *env, jclass type, const char *name, const char *signature) {
  return (*env)->ExceptionCheck(env) ? NULL : (*env)->GetMethodID(env, type, name, signature);
}

SHIM(jboolean, prepare, jclass buffer) {
  segment = (*env)->GetFieldID(env, buffer, "segment", "Ljava/lang/foreign/MemorySegment;");
  (*env)->ExceptionClear(env);
  return segment != NULL;
}

SHIM(void, prepareScopes, jclass buffer, jclass session) {
  session_of = method(env, buffer, "session", "()Ljdk/internal/foreign/MemorySessionImpl;");
  is_closeable = method(env, session, "isCloseable", "()Z");
  acquire = method(env, session, "acquire0", "()V");
  release = method(env, session, "release0", "()V");
}

SHIM(jlong, addressUnlessSegment, jobject buffer) {
  return (*env)->GetObjectField(env, buffer, segment) != NULL
             ? -1
             : (jlong)(intptr_t)(*env)->GetDirectBufferAddress(env, buffer);
}

SHIM(jobject, closeableScope, jobject buffer) {
  jobject scope = (*env)->CallObjectMethod(env, buffer, session_of);
  if ((*env)->ExceptionCheck(env)) {
    return NULL;
  }
  return (*env)->CallBooleanMethod(env, scope, is_closeable) ? scope : NULL;
}

SHIM(void, acquire, jobject scope) { (*env)->CallVoidMethod(env, scope, acquire); }

SHIM(void, release, jobject scope) { (*env)->CallVoidMethod(env, scope, release); }

SHIM(void, shareScope, jobject from, jobject to) {
  (*env)->SetObjectField(env, to, segment, (*env)->GetObjectField(env, from, segment));
}
