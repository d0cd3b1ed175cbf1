/*
 * Gives HotSpot's compilers directives, as jcmd's Compiler.directives_add does. The public way to
 * that command is the platform's MBean server, which takes longer to start than directives save.
 * So this calls the method behind that server, and does nothing on a JVM that lacks it.
 */
#define _GNU_SOURCE
#include "gangway.h"

#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CHAPTER SystemCalls

static void run_command(JNIEnv *env, const char *command) {
  /* Initialising the provider loads the library that has the method. */
  jclass provider = (*env)->FindClass(env, "com/sun/management/internal/PlatformMBeanProviderImpl");
  jclass type =
      provider ? (*env)->FindClass(env, "com/sun/management/internal/DiagnosticCommandImpl") : NULL;
  jmethodID execute = type ? (*env)->GetMethodID(env, type, "executeDiagnosticCommand",
                                                 "(Ljava/lang/String;)Ljava/lang/String;")
                           : NULL;
  jobject commands = execute ? (*env)->AllocObject(env, type) : NULL;
  jstring text = commands ? (*env)->NewStringUTF(env, command) : NULL;
  if (text != NULL) {
    (*env)->CallObjectMethod(env, commands, execute, text);
  }
  (*env)->ExceptionClear(env);
}

SHIM(void, directCompilers, jlong json, jint length) {
  /* The command reads only files. This one is in memory, and glibc 2.17 has no call to make it. */
  int file = (int)syscall(SYS_memfd_create, "gangway-directives", 0);
  if (file < 0) {
    return;
  }
  char command[64];
  (void)snprintf(command, sizeof command, "Compiler.directives_add /proc/self/fd/%d", file);
  if (write(file, PTR(json), (size_t)length) == length) {
    run_command(env, command);
  }
  close(file);
}
