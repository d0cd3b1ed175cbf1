/* One-sided communication: windows, their epochs and the accesses to them. */
#include "constants.h"

#define CHAPTER WindowCalls
#define WIN(h) ((MPI_Win)(intptr_t)(h))

/* In the order of Window.Flavor. */
enum { CREATED, ALLOCATED, SHARED, DYNAMIC };

/* In the order of AccessKind. */
enum { PUT, GET, ACCUMULATE, GET_ACCUMULATE, FETCH_AND_OP, PUT_ASYNC, GET_ASYNC, ACCUMULATE_ASYNC };

/* In the order of WindowEpochs.Step. */
enum {
  FENCE,
  POST,
  START,
  COMPLETE,
  LOCK_SHARED,
  LOCK_EXCLUSIVE,
  UNLOCK,
  LOCK_ALL,
  UNLOCK_ALL,
  FLUSH_ALL,
  FLUSH_LOCAL_ALL,
  SYNC
};

SHIM(jlong, lookUp, jstring name) {
  const gw_constant table[] = {
      NUMBER_ENTRY(MPI_MODE_NOCHECK),   NUMBER_ENTRY(MPI_MODE_NOSTORE),
      NUMBER_ENTRY(MPI_MODE_NOPUT),     NUMBER_ENTRY(MPI_MODE_NOPRECEDE),
      NUMBER_ENTRY(MPI_MODE_NOSUCCEED),
  };
  return LOOK_UP(name, table);
}

SHIM(jint, make, jint flavor, jlong base, jlong bytes, jint unit, jlong info, jlong comm,
     jlong result) {
  void **memory = PTR(base);
  switch (flavor) {
    case CREATED:
      return MPI_Win_create(*memory, bytes, unit, INFO(info), COMM(comm), PTR(result));
    case ALLOCATED:
      return MPI_Win_allocate(bytes, unit, INFO(info), COMM(comm), PTR(base), PTR(result));
    case SHARED:
      return MPI_Win_allocate_shared(bytes, unit, INFO(info), COMM(comm), PTR(base), PTR(result));
    default:
      return MPI_Win_create_dynamic(INFO(info), COMM(comm), PTR(result));
  }
}

SHIM(jint, returnErrors, jlong win) { return PMPI_Win_set_errhandler(WIN(win), MPI_ERRORS_RETURN); }

SHIM(jint, free, jlong handle) {
  MPI_Win win = WIN(handle);
  return MPI_Win_free(&win);
}

SHIM(jint, sharedQuery, jlong win, jint rank, jlong bytes, jlong unit, jlong base) {
  return MPI_Win_shared_query(WIN(win), rank, PTR(bytes), PTR(unit), PTR(base));
}

SHIM(jint, attach, jlong win, jlong base, jlong bytes) {
  return MPI_Win_attach(WIN(win), PTR(base), bytes);
}

SHIM(jint, detach, jlong win, jlong base) { return MPI_Win_detach(WIN(win), PTR(base)); }

SHIM(jint, isUnified, jlong win, jlong unified) {
  const int *model = NULL;
  int found = 0;
  int error = PMPI_Win_get_attr(WIN(win), MPI_WIN_MODEL, (void *)&model, &found);
  *(int *)PTR(unified) = found && model != NULL && *model == MPI_WIN_UNIFIED;
  return error;
}

SHIM(jint, describe, jlong win, jlong out) {
  static const int keys[] = {MPI_WIN_CREATE_FLAVOR, MPI_WIN_BASE, MPI_WIN_SIZE, MPI_WIN_DISP_UNIT};
  void *values[4];
  for (int i = 0; i < 4; i++) {
    int found = 0;
    int error = PMPI_Win_get_attr(WIN(win), keys[i], (void *)&values[i], &found);
    if (error != MPI_SUCCESS || !found) {
      return error != MPI_SUCCESS ? error : MPI_ERR_WIN;
    }
  }
  int flavor = *(const int *)values[0];
  jlong *facts = PTR(out);
  if (flavor == MPI_WIN_FLAVOR_DYNAMIC) {
    facts[0] = DYNAMIC;
    facts[3] = 1;
    return MPI_SUCCESS;
  }
  facts[0] = flavor == MPI_WIN_FLAVOR_CREATE   ? CREATED
             : flavor == MPI_WIN_FLAVOR_SHARED ? SHARED
                                               : ALLOCATED;
  facts[1] = (jlong)(intptr_t)values[1];
  facts[2] = *(const MPI_Aint *)values[2];
  facts[3] = *(const int *)values[3];
  return MPI_SUCCESS;
}

SHIM(jint, group, jlong win, jlong group) { return MPI_Win_get_group(WIN(win), PTR(group)); }

SHIM(jint, name, jlong win, jlong text) {
  int length = 0;
  return MPI_Win_get_name(WIN(win), PTR(text), &length);
}

SHIM(jint, setName, jlong win, jlong text) { return MPI_Win_set_name(WIN(win), PTR(text)); }

SHIM(jint, hints, jlong win, jlong info) { return MPI_Win_get_info(WIN(win), PTR(info)); }

SHIM(jint, setHints, jlong win, jlong info) { return MPI_Win_set_info(WIN(win), INFO(info)); }

SHIM(jint, synchronize, jint step, jlong peers, jint assertions, jlong handle) {
  MPI_Win win = WIN(handle);
  switch (step) {
    case FENCE:
      return MPI_Win_fence(assertions, win);
    case POST:
      return MPI_Win_post(GROUP(peers), assertions, win);
    case START:
      return MPI_Win_start(GROUP(peers), assertions, win);
    case COMPLETE:
      return MPI_Win_complete(win);
    case LOCK_SHARED:
      return MPI_Win_lock(MPI_LOCK_SHARED, (int)peers, assertions, win);
    case LOCK_EXCLUSIVE:
      return MPI_Win_lock(MPI_LOCK_EXCLUSIVE, (int)peers, assertions, win);
    case UNLOCK:
      return MPI_Win_unlock((int)peers, win);
    case LOCK_ALL:
      return MPI_Win_lock_all(assertions, win);
    case UNLOCK_ALL:
      return MPI_Win_unlock_all(win);
    case FLUSH_ALL:
      return MPI_Win_flush_all(win);
    case FLUSH_LOCAL_ALL:
      return MPI_Win_flush_local_all(win);
    default:
      return MPI_Win_sync(win);
  }
}

SHIM(jint, flush, jboolean local, jint rank, jlong win) {
  return local ? MPI_Win_flush_local(rank, WIN(win)) : MPI_Win_flush(rank, WIN(win));
}

SHIM(jint, test, jlong win) {
  int done = 0;
  int error = MPI_Win_test(WIN(win), &done);
  return error == MPI_SUCCESS ? done != 0 : -error;
}

#define ORIGIN PTR(origin), count, TYPE(type)
#define RESULT PTR(result), resultCount, TYPE(resultType)
#define TARGET rank, displacement, targetCount, TYPE(targetType)

SHIM(jint, move, jboolean gets, jlong origin, jint count, jlong type, jint rank, jlong displacement,
     jlong win) {
  return gets ? MPI_Get(ORIGIN, rank, displacement, count, TYPE(type), WIN(win))
              : MPI_Put(ORIGIN, rank, displacement, count, TYPE(type), WIN(win));
}

SHIM(jlong, access, jint kind, jlong origin, jint count, jlong type, jlong result, jint resultCount,
     jlong resultType, jint rank, jlong displacement, jint targetCount, jlong targetType, jlong op,
     jlong handle) {
  MPI_Win win = WIN(handle);
  MPI_Request request;
  switch (kind) {
    case PUT:
      return -(jlong)MPI_Put(ORIGIN, TARGET, win);
    case GET:
      return -(jlong)MPI_Get(ORIGIN, TARGET, win);
    case ACCUMULATE:
      return -(jlong)MPI_Accumulate(ORIGIN, TARGET, OP(op), win);
    case GET_ACCUMULATE:
      return -(jlong)MPI_Get_accumulate(ORIGIN, RESULT, TARGET, OP(op), win);
    case FETCH_AND_OP:
      return -(jlong)MPI_Fetch_and_op(PTR(origin), PTR(result), TYPE(targetType), rank,
                                      displacement, OP(op), win);
    case PUT_ASYNC:
      return gw_started(MPI_Rput(ORIGIN, TARGET, win, &request), &request);
    case GET_ASYNC:
      return gw_started(MPI_Rget(ORIGIN, TARGET, win, &request), &request);
    case ACCUMULATE_ASYNC:
      return gw_started(MPI_Raccumulate(ORIGIN, TARGET, OP(op), win, &request), &request);
    default:
      return gw_started(MPI_Rget_accumulate(ORIGIN, RESULT, TARGET, OP(op), win, &request),
                        &request);
  }
}

SHIM(jint, compareAndSwap, jlong origin, jlong expected, jlong result, jlong type, jint rank,
     jlong displacement, jlong win) {
  return MPI_Compare_and_swap(PTR(origin), PTR(expected), PTR(result), TYPE(type), rank,
                              displacement, WIN(win));
}

SHIM(void, compareAndSwapHere, jlong origin, jlong expected, jlong result, jlong target) {
  int64_t *seen = PTR(result);
  *seen = *(const int64_t *)PTR(expected);
  __atomic_compare_exchange_n((int64_t *)PTR(target), seen, *(const int64_t *)PTR(origin), 0,
                              __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
