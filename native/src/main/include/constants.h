/* Tables of the header's constants, which Java looks up by name because they differ by ABI. */
#ifndef GANGWAY_CONSTANTS_H
#define GANGWAY_CONSTANTS_H

#include "gangway.h"

typedef struct {
  const char *name;
  jlong value;
} gw_constant;

#define NUMBER_ENTRY(name) \
  { #name, (jlong)(name) }
#define HANDLE_ENTRY(name) \
  { #name, HANDLE(name) }

/* The value of the named entry, or INT64_MIN. */
jlong gw_look_up(JNIEnv *env, jstring name, const gw_constant *table, size_t entries);

#define LOOK_UP(name, table) gw_look_up(env, name, table, sizeof(table) / sizeof((table)[0]))

#endif
