/*
 * Preloaded over an MPI 4 library, this offers what no tested library does: an event type with
 * sources and hints, and a performance variable of every class. Starting a variable raises three
 * events and loses two more.
 */
#include <mpi.h>
#include <stdio.h>

#if MPI_VERSION >= 4

static const int classes[] = {MPI_T_PVAR_CLASS_STATE,         MPI_T_PVAR_CLASS_LEVEL,
                              MPI_T_PVAR_CLASS_SIZE,          MPI_T_PVAR_CLASS_PERCENTAGE,
                              MPI_T_PVAR_CLASS_HIGHWATERMARK, MPI_T_PVAR_CLASS_LOWWATERMARK,
                              MPI_T_PVAR_CLASS_COUNTER,       MPI_T_PVAR_CLASS_AGGREGATE,
                              MPI_T_PVAR_CLASS_TIMER,         MPI_T_PVAR_CLASS_GENERIC};
static unsigned value;
static int raised;
static MPI_T_event_cb_function *callback;
static MPI_T_event_dropped_cb_function *on_dropped;
static void *user_data;

int MPI_T_pvar_get_num(int *count) {
  *count = sizeof classes / sizeof classes[0];
  return MPI_SUCCESS;
}

int MPI_T_pvar_get_info(int index, char *name, int *name_len, int *verbosity, int *var_class,
                        MPI_Datatype *type, MPI_T_enum *names, char *desc, int *desc_len, int *bind,
                        int *readonly, int *continuous, int *atomic) {
  snprintf(name, *name_len, "fake_%d", index);
  *verbosity = MPI_T_VERBOSITY_TUNER_DETAIL;
  *var_class = classes[index];
  *type = MPI_UNSIGNED;
  *bind = MPI_T_BIND_NO_OBJECT;
  *atomic = 1;
  return MPI_SUCCESS;
}

int MPI_T_pvar_handle_alloc(MPI_T_pvar_session session, int index, void *object,
                            MPI_T_pvar_handle *handle, int *count) {
  *count = 1;
  return MPI_SUCCESS;
}

int MPI_T_pvar_handle_free(MPI_T_pvar_session session, MPI_T_pvar_handle *handle) {
  return MPI_SUCCESS;
}

int MPI_T_pvar_start(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  value = 4000000000U;
  for (int i = 0; callback != NULL && i < 3; i++) {
    raised++;
    callback(NULL, NULL, MPI_T_CB_REQUIRE_THREAD_SAFE, user_data);
  }
  if (callback != NULL) {
    on_dropped(2, NULL, 0, MPI_T_CB_REQUIRE_THREAD_SAFE, user_data);
  }
  return MPI_SUCCESS;
}

int MPI_T_pvar_stop(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  value++;
  return MPI_SUCCESS;
}

int MPI_T_pvar_read(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buffer) {
  *(unsigned *)buffer = value;
  return MPI_SUCCESS;
}

int MPI_T_pvar_write(MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *buffer) {
  value = *(const unsigned *)buffer;
  return MPI_SUCCESS;
}

int MPI_T_pvar_reset(MPI_T_pvar_session session, MPI_T_pvar_handle handle) {
  value = 7;
  return MPI_SUCCESS;
}

int MPI_T_pvar_readreset(MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buffer) {
  *(unsigned *)buffer = value;
  value = 0;
  return MPI_SUCCESS;
}

int MPI_T_event_get_num(int *count) {
  *count = 1;
  return MPI_SUCCESS;
}

int MPI_T_event_get_info(int index, char *name, int *name_len, int *verbosity, MPI_Datatype types[],
                         MPI_Aint displacements[], int *elements, MPI_T_enum *names, MPI_Info *info,
                         char *desc, int *desc_len, int *bind) {
  snprintf(name, *name_len, "fake_arrival");
  *verbosity = MPI_T_VERBOSITY_USER_BASIC;
  types[0] = MPI_INT;
  types[1] = MPI_DOUBLE;
  *elements = 2;
  *bind = MPI_T_BIND_NO_OBJECT;
  return MPI_Info_create(info);
}

int MPI_T_source_get_info(int index, char *name, int *name_len, char *desc, int *desc_len,
                          MPI_T_source_order *order, MPI_Count *ticks_per_second,
                          MPI_Count *most_ticks, MPI_Info *info) {
  snprintf(name, *name_len, "source_%d", index);
  snprintf(desc, *desc_len, "clock %d", index);
  *order = index == 0 ? MPI_T_SOURCE_ORDERED : MPI_T_SOURCE_UNORDERED;
  *ticks_per_second = 1000;
  return MPI_SUCCESS;
}

int MPI_T_source_get_num(int *count) {
  *count = 5;
  return MPI_SUCCESS;
}

int MPI_T_source_get_timestamp(int index, MPI_Count *ticks) {
  *ticks = 250L * index;
  return MPI_SUCCESS;
}

int MPI_T_category_changed(int *stamp) {
  *stamp = 100 + raised;
  return MPI_SUCCESS;
}

int MPI_T_category_get_num_events(int category, int *count) {
  *count = category == 1;
  return MPI_SUCCESS;
}

int MPI_T_category_get_events(int category, int count, int indices[]) {
  indices[0] = 0;
  return category == 1 && count == 1 ? MPI_SUCCESS : MPI_T_ERR_INVALID_INDEX;
}

/* The registration and the callback each keep the one hint that bears their name. */
static char registration_hint[16] = "unset";
static char callback_hint[16] = "unset";

static int keep(MPI_Info info, const char *key, char *value) {
  int room = sizeof callback_hint;
  int found = 0;
  return MPI_Info_get_string(info, key, &room, value, &found);
}

static int report(MPI_Info *info, const char *key, const char *value) {
  MPI_Info_create(info);
  return MPI_Info_set(*info, key, value);
}

int MPI_T_event_handle_set_info(MPI_T_event_registration registration, MPI_Info info) {
  return keep(info, "registration", registration_hint);
}

int MPI_T_event_handle_get_info(MPI_T_event_registration registration, MPI_Info *info) {
  return report(info, "registration", registration_hint);
}

int MPI_T_event_callback_set_info(MPI_T_event_registration registration, MPI_T_cb_safety safety,
                                  MPI_Info info) {
  return safety == MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE ? keep(info, "callback", callback_hint)
                                                      : MPI_T_ERR_INVALID;
}

int MPI_T_event_callback_get_info(MPI_T_event_registration registration, MPI_T_cb_safety safety,
                                  MPI_Info *info) {
  return safety == MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE ? report(info, "callback", callback_hint)
                                                      : MPI_T_ERR_INVALID;
}

int MPI_T_event_handle_alloc(int index, void *object, MPI_Info info,
                             MPI_T_event_registration *registration) {
  return MPI_SUCCESS;
}

int MPI_T_event_register_callback(MPI_T_event_registration registration, MPI_T_cb_safety safety,
                                  MPI_Info info, void *data, MPI_T_event_cb_function function) {
  callback = function;
  user_data = data;
  return safety == MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE ? MPI_SUCCESS : MPI_T_ERR_INVALID;
}

int MPI_T_event_set_dropped_handler(MPI_T_event_registration registration,
                                    MPI_T_event_dropped_cb_function function) {
  on_dropped = function;
  return MPI_SUCCESS;
}

int MPI_T_event_handle_free(MPI_T_event_registration registration, void *data,
                            MPI_T_event_free_cb_function function) {
  callback = NULL;
  function(registration, MPI_T_CB_REQUIRE_NONE, data);
  return MPI_SUCCESS;
}

int MPI_T_event_get_source(MPI_T_event_instance event, int *source) {
  *source = 4;
  return MPI_SUCCESS;
}

int MPI_T_event_get_timestamp(MPI_T_event_instance event, MPI_Count *ticks) {
  *ticks = 500L * raised;
  return MPI_SUCCESS;
}

int MPI_T_event_read(MPI_T_event_instance event, int element, void *buffer) {
  if (element == 0) {
    *(int *)buffer = -raised;
  } else {
    *(double *)buffer = raised / 4.0;
  }
  return MPI_SUCCESS;
}

#endif
