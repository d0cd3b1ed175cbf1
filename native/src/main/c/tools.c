/* MPI_T: starting it, and control variables, enumerations and categories. */
#define _GNU_SOURCE
#include "tools.h"

#include "constants.h"

#include <dlfcn.h>

#define CHAPTER ToolCalls
#define ENUMERATION(h) ((MPI_T_enum)PTR(h))
#define CONTROL(h) ((MPI_T_cvar_handle)PTR(h))

SHIM(jlong, lookUp, jstring name) {
  static const gw_constant table[] = {
      NUMBER_ENTRY(MPI_T_ERR_MEMORY),
      NUMBER_ENTRY(MPI_T_ERR_CANNOT_INIT),
      NUMBER_ENTRY(MPI_T_ERR_INVALID_INDEX),
      NUMBER_ENTRY(MPI_T_ERR_INVALID_HANDLE),
      NUMBER_ENTRY(MPI_T_ERR_OUT_OF_HANDLES),
      NUMBER_ENTRY(MPI_T_ERR_OUT_OF_SESSIONS),
      NUMBER_ENTRY(MPI_T_ERR_CVAR_SET_NOT_NOW),
      NUMBER_ENTRY(MPI_T_ERR_CVAR_SET_NEVER),
      NUMBER_ENTRY(MPI_T_ERR_PVAR_NO_STARTSTOP),
      NUMBER_ENTRY(MPI_T_ERR_PVAR_NO_WRITE),
      NUMBER_ENTRY(MPI_T_ERR_PVAR_NO_ATOMIC),
  };
  return LOOK_UP(name, table);
}

int gw_position(int value, const int *list, size_t count) {
  size_t position = 0;
  while (position < count && list[position] != value) {
    position++;
  }
  return (int)position;
}

void gw_describe(gw_reply *reply, int verbosity, int binding, MPI_T_enum enumeration) {
  static const int verbosities[] = {
      MPI_T_VERBOSITY_USER_BASIC,   MPI_T_VERBOSITY_USER_DETAIL,   MPI_T_VERBOSITY_USER_ALL,
      MPI_T_VERBOSITY_TUNER_BASIC,  MPI_T_VERBOSITY_TUNER_DETAIL,  MPI_T_VERBOSITY_TUNER_ALL,
      MPI_T_VERBOSITY_MPIDEV_BASIC, MPI_T_VERBOSITY_MPIDEV_DETAIL, MPI_T_VERBOSITY_MPIDEV_ALL};
  static const int bindings[] = {
      MPI_T_BIND_NO_OBJECT,      MPI_T_BIND_MPI_COMM,    MPI_T_BIND_MPI_DATATYPE,
      MPI_T_BIND_MPI_ERRHANDLER, MPI_T_BIND_MPI_FILE,    MPI_T_BIND_MPI_GROUP,
      MPI_T_BIND_MPI_OP,         MPI_T_BIND_MPI_REQUEST, MPI_T_BIND_MPI_WIN,
      MPI_T_BIND_MPI_MESSAGE,    MPI_T_BIND_MPI_INFO};
  reply->numbers[0] = POSITION(verbosity, verbosities);
  reply->numbers[1] = POSITION(binding, bindings);
  reply->numbers[2] = enumeration == MPI_T_ENUM_NULL ? 0 : HANDLE(enumeration);
}

int gw_value_type(MPI_Datatype type) {
  enum { INT, UNSIGNED_INT, LONG, UNSIGNED_LONG, DOUBLE, BOOLEAN, STRING, OTHER };
  const struct {
    MPI_Datatype type;
    jlong position;
  } known[] = {
      {MPI_INT, INT},
      {MPI_INT32_T, INT},
      {MPI_UNSIGNED, UNSIGNED_INT},
      {MPI_UINT32_T, UNSIGNED_INT},
      {MPI_LONG, LONG},
      {MPI_LONG_LONG, LONG},
      {MPI_INT64_T, LONG},
      {MPI_COUNT, LONG},
      {MPI_AINT, LONG},
      {MPI_UNSIGNED_LONG, UNSIGNED_LONG},
      {MPI_UNSIGNED_LONG_LONG, UNSIGNED_LONG},
      {MPI_UINT64_T, UNSIGNED_LONG},
      {MPI_DOUBLE, DOUBLE},
      {MPI_C_BOOL, BOOLEAN},
      {MPI_CHAR, STRING},
  };
  for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
    if (known[i].type == type) {
      return (int)known[i].position;
    }
  }
  return OTHER;
}

/* Open MPI 4 and 5 make the level given here the level of MPI itself, so it must be the same. */
SHIM(jint, initThread, jboolean running) {
  int level = MPI_THREAD_SERIALIZED;
  if (running) {
    PMPI_Query_thread(&level);
  }
  return MPI_T_init_thread(level, &level);
}

/* Looking dlopen up avoids the symbol version that glibc 2.34 gave it. */
SHIM(void, keepLoaded, jlong path) {
  void *(*open_library)(const char *, int) = (void *(*)(const char *, int))gw_symbol("dlopen");
  if (open_library != NULL) {
    open_library(PTR(path), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

SHIM(jint, controlCount, jlong count) { return MPI_T_cvar_get_num(PTR(count)); }

SHIM(jint, controlIndex, jlong name, jlong index) {
  return MPI_T_cvar_get_index(PTR(name), PTR(index));
}

SHIM(jint, controlInfo, jint index, jlong out) {
  static const int scopes[] = {MPI_T_SCOPE_CONSTANT, MPI_T_SCOPE_READONLY, MPI_T_SCOPE_LOCAL,
                               MPI_T_SCOPE_GROUP,    MPI_T_SCOPE_GROUP_EQ, MPI_T_SCOPE_ALL,
                               MPI_T_SCOPE_ALL_EQ};
  gw_reply *reply = PTR(out);
  int name_bytes = GW_NAME_BYTES - 1;
  int description_bytes = GW_DESCRIPTION_BYTES - 1;
  int verbosity = 0;
  int binding = 0;
  int scope = 0;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_T_enum enumeration = MPI_T_ENUM_NULL;
  int error = MPI_T_cvar_get_info(index, reply->name, &name_bytes, &verbosity, &type, &enumeration,
                                  reply->description, &description_bytes, &binding, &scope);
  gw_describe(reply, verbosity, binding, enumeration);
  reply->numbers[3] = gw_value_type(type);
  reply->numbers[4] = POSITION(scope, scopes);
  return error;
}

SHIM(jint, controlOpen, jint index, jlong object, jlong handle, jlong count) {
  return MPI_T_cvar_handle_alloc(index, PTR(object), PTR(handle), PTR(count));
}

SHIM(jint, controlRead, jlong handle, jlong value) {
  return MPI_T_cvar_read(CONTROL(handle), PTR(value));
}

SHIM(jint, controlWrite, jlong handle, jlong value) {
  return MPI_T_cvar_write(CONTROL(handle), PTR(value));
}

SHIM(jint, controlClose, jlong handle) {
  MPI_T_cvar_handle control = CONTROL(handle);
  return MPI_T_cvar_handle_free(&control);
}

SHIM(jint, enumerationSize, jlong enumeration, jlong count) {
  char name[GW_NAME_BYTES];
  int name_bytes = GW_NAME_BYTES;
  return MPI_T_enum_get_info(ENUMERATION(enumeration), PTR(count), name, &name_bytes);
}

SHIM(jint, enumerationItem, jlong enumeration, jint index, jlong out) {
  gw_reply *reply = PTR(out);
  int name_bytes = GW_NAME_BYTES - 1;
  int value = 0;
  int error =
      MPI_T_enum_get_item(ENUMERATION(enumeration), index, &value, reply->name, &name_bytes);
  reply->numbers[0] = value;
  return error;
}

SHIM(jint, categoryCount, jlong count) { return MPI_T_category_get_num(PTR(count)); }

SHIM(jint, categoryStamp, jlong stamp) { return MPI_T_category_changed(PTR(stamp)); }

SHIM(jint, categoryInfo, jint index, jlong out) {
  gw_reply *reply = PTR(out);
  int name_bytes = GW_NAME_BYTES - 1;
  int description_bytes = GW_DESCRIPTION_BYTES - 1;
  int control = 0;
  int performance = 0;
  int categories = 0;
  int error = MPI_T_category_get_info(index, reply->name, &name_bytes, reply->description,
                                      &description_bytes, &control, &performance, &categories);
  reply->numbers[0] = control;
  reply->numbers[1] = performance;
  reply->numbers[2] = categories;
  return error;
}

SHIM(jint, categoryControls, jint index, jint count, jlong indices) {
  return MPI_T_category_get_cvars(index, count, PTR(indices));
}

SHIM(jint, categoryPerformances, jint index, jint count, jlong indices) {
  return MPI_T_category_get_pvars(index, count, PTR(indices));
}

SHIM(jint, categoryCategories, jint index, jint count, jlong indices) {
  return MPI_T_category_get_categories(index, count, PTR(indices));
}
