/*
 * Finds the innermost frame of the program's own code, through JVMTI. That allocates nothing, and
 * stops no thread but the one that is looked at. Java names each place once.
 */
#include "recording.h"

#include <jvmti.h>

#define CHAPTER StackCalls

typedef struct {
  jmethodID method;
  int32_t location;
  /* A name's id, 0 if the file had no room for the name, or NOT_OURS. */
  int32_t site;
} place;

enum { PLACES = 8192, NEAR_FRAMES = 10, FAR_FRAMES = 118, NOT_OURS = -1, FAILED = -2 };
enum { INVOKEVIRTUAL = 182, INVOKEINTERFACE = 185 };

static jvmtiEnv *tools;
static jobject namer;
static jmethodID name_frame;
static jmethodID name_callee;
static place places[PLACES];
static int place_count;

SHIM(jboolean, start, jobject names) {
  JavaVM *vm = NULL;
  jvmtiEnv *found = NULL;
  jvmtiCapabilities wanted = {.can_get_source_file_name = 1,
                              .can_get_line_numbers = 1,
                              .can_get_bytecodes = 1,
                              .can_get_constant_pool = 1};
  if ((*env)->GetJavaVM(env, &vm) != JNI_OK ||
      (*vm)->GetEnv(vm, (void **)&found, JVMTI_VERSION_1_2) != JNI_OK ||
      (*found)->AddCapabilities(found, &wanted) != JVMTI_ERROR_NONE) {
    return JNI_FALSE;
  }
  jclass type = (*env)->GetObjectClass(env, names);
  name_frame = (*env)->GetMethodID(env, type, "frame",
                                   "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)I");
  name_callee = name_frame == NULL ? NULL : (*env)->GetMethodID(env, type, "callee", "([BI)I");
  namer = name_callee == NULL ? NULL : (*env)->NewGlobalRef(env, names);
  tools = namer == NULL ? NULL : found;
  return tools != NULL;
}

static void release(void *memory) { (*tools)->Deallocate(tools, memory); }

/* Takes a text of JVMTI's, which may be NULL. */
static jstring text(JNIEnv *env, char *chars) {
  jstring made =
      chars == NULL || (*env)->ExceptionCheck(env) ? NULL : (*env)->NewStringUTF(env, chars);
  release(chars);
  return made;
}

static jint line_of(jvmtiFrameInfo frame) {
  jint count = 0;
  jvmtiLineNumberEntry *lines = NULL;
  jvmtiLineNumberEntry best = {.start_location = -1, .line_number = -1};
  if ((*tools)->GetLineNumberTable(tools, frame.method, &count, &lines) == JVMTI_ERROR_NONE) {
    for (jint i = 0; i < count; i++) {
      jlocation start = lines[i].start_location;
      best = start <= frame.location && start > best.start_location ? lines[i] : best;
    }
    release(lines);
  }
  return best.line_number;
}

static int32_t ask_frame(JNIEnv *env, jclass type, jvmtiFrameInfo frame) {
  char *signature = NULL;
  char *method = NULL;
  char *file = NULL;
  (*tools)->GetClassSignature(tools, type, &signature, NULL);
  (*tools)->GetMethodName(tools, frame.method, &method, NULL, NULL);
  (*tools)->GetSourceFileName(tools, type, &file);
  jstring texts[] = {text(env, signature), text(env, method), text(env, file)};
  return texts[0] == NULL || texts[1] == NULL || (*env)->ExceptionCheck(env)
             ? FAILED
             : (*env)->CallIntMethod(env, namer, name_frame, texts[0], texts[1], texts[2],
                                     line_of(frame));
}

static int32_t ask_callee(JNIEnv *env, jclass type, jvmtiFrameInfo frame) {
  jint length = 0;
  unsigned char *code = NULL;
  if ((*tools)->GetBytecodes(tools, frame.method, &length, &code) != JVMTI_ERROR_NONE) {
    return NOT_OURS;
  }
  jlocation at = frame.location;
  int calls = at + 2 < length && code[at] >= INVOKEVIRTUAL && code[at] <= INVOKEINTERFACE;
  jint index = calls ? code[at + 1] * 256 + code[at + 2] : 0;
  release(code);
  jint entries = 0;
  unsigned char *pool = NULL;
  if (!calls ||
      (*tools)->GetConstantPool(tools, type, &entries, &length, &pool) != JVMTI_ERROR_NONE) {
    return NOT_OURS;
  }
  jbyteArray bytes = (*env)->NewByteArray(env, length);
  if (bytes != NULL) {
    (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)pool);
  }
  release(pool);
  return (*env)->ExceptionCheck(env) ? FAILED
                                     : (*env)->CallIntMethod(env, namer, name_callee, bytes, index);
}

/* A full heap or stack costs the name, and must not fail the program's call. */
static int32_t ask(JNIEnv *env, jvmtiFrameInfo frame, int callee) {
  int32_t site = FAILED;
  if ((*env)->PushLocalFrame(env, 8) == JNI_OK) {
    jclass type = NULL;
    if ((*tools)->GetMethodDeclaringClass(tools, frame.method, &type) == JVMTI_ERROR_NONE) {
      site = callee ? ask_callee(env, type, frame) : ask_frame(env, type, frame);
    }
    site = (*env)->ExceptionCheck(env) ? FAILED : site;
    (*env)->PopLocalFrame(env, NULL);
  }
  (*env)->ExceptionClear(env);
  return site;
}

/* Returns the place's entry, or the free one where it belongs. Hold the lock. */
static place *entry_of(jmethodID method, int32_t location) {
  uint64_t slot = gw_mix((uintptr_t)method, (uint64_t)(uint32_t)location << 40U) % PLACES;
  while (places[slot].method != NULL &&
         (places[slot].method != method || places[slot].location != location)) {
    slot = (slot + 1) % PLACES;
  }
  return &places[slot];
}

static int32_t site_of(JNIEnv *env, jvmtiFrameInfo frame, int callee) {
  int32_t location = (int32_t)frame.location * 2 + callee;
  gw_trace_lock();
  place known = *entry_of(frame.method, location);
  gw_trace_unlock();
  if (known.method != NULL) {
    return known.site;
  }
  int32_t site = ask(env, frame, callee);
  if (site == FAILED) {
    return 0;
  }
  gw_trace_lock();
  if (place_count < PLACES / 8 * 7) {
    place_count++;
    *entry_of(frame.method, location) = (place){frame.method, location, site};
  }
  gw_trace_unlock();
  return site;
}

int32_t gw_site(JNIEnv *env, jobject thread) {
  jvmtiFrameInfo frames[NEAR_FRAMES + FAR_FRAMES];
  /* Each frame costs, and the program's is mostly near the top. */
  for (jint most = NEAR_FRAMES; tools != NULL; most += FAR_FRAMES) {
    jint count = 0;
    if ((*tools)->GetStackTrace(tools, thread, 0, most, frames, &count) != JVMTI_ERROR_NONE) {
      break;
    }
    for (jint i = 0; i < count; i++) {
      /* Compiled code may stop only as a method returns, and the stack then ends at its call. */
      int32_t site = i == 0 && frames[0].location >= 0 ? site_of(env, frames[0], 1) : NOT_OURS;
      site = site != NOT_OURS ? site : site_of(env, frames[i], 0);
      if (site != NOT_OURS) {
        return site;
      }
    }
    if (count < most || most > NEAR_FRAMES) {
      break;
    }
  }
  return 0;
}

SHIM(jint, site, jobject thread) { return gw_site(env, thread); }
