/* MPI-IO. */
#include "constants.h"
#include "outcome.h"

#define CHAPTER FileCalls
#define OPENED(h) ((MPI_File)(intptr_t)(h))

/* In the order of FileAccess.java. */
enum { AT, AT_ALL, OWN, OWN_ALL, SHARED, ORDERED };

SHIM(jlong, lookUp, jstring name) {
  const gw_constant table[] = {
      NUMBER_ENTRY(MPI_MODE_RDONLY),
      NUMBER_ENTRY(MPI_MODE_WRONLY),
      NUMBER_ENTRY(MPI_MODE_RDWR),
      NUMBER_ENTRY(MPI_MODE_CREATE),
      NUMBER_ENTRY(MPI_MODE_EXCL),
      NUMBER_ENTRY(MPI_MODE_DELETE_ON_CLOSE),
      NUMBER_ENTRY(MPI_MODE_UNIQUE_OPEN),
      NUMBER_ENTRY(MPI_MODE_SEQUENTIAL),
      NUMBER_ENTRY(MPI_MODE_APPEND),
      NUMBER_ENTRY(MPI_SEEK_SET),
      NUMBER_ENTRY(MPI_SEEK_CUR),
      NUMBER_ENTRY(MPI_SEEK_END),
      NUMBER_ENTRY(MPI_DISPLACEMENT_CURRENT),
  };
  return LOOK_UP(name, table);
}

SHIM(jint, open, jlong comm, jlong name, jint modes, jlong info, jlong result) {
  return MPI_File_open(COMM(comm), PTR(name), modes, INFO(info), PTR(result));
}

SHIM(jint, returnErrors, jlong file) {
  return PMPI_File_set_errhandler(OPENED(file), MPI_ERRORS_RETURN);
}

SHIM(jint, close, jlong handle) {
  MPI_File file = OPENED(handle);
  return MPI_File_close(&file);
}

SHIM(jint, delete, jlong name, jlong info) { return MPI_File_delete(PTR(name), INFO(info)); }

SHIM(jint, size, jlong file, jlong bytes) { return PMPI_File_get_size(OPENED(file), PTR(bytes)); }

SHIM(jint, setSize, jlong file, jlong bytes) { return MPI_File_set_size(OPENED(file), bytes); }

SHIM(jint, preallocate, jlong file, jlong bytes) {
  return MPI_File_preallocate(OPENED(file), bytes);
}

SHIM(jint, group, jlong file, jlong group) { return MPI_File_get_group(OPENED(file), PTR(group)); }

SHIM(jint, hints, jlong file, jlong info) { return MPI_File_get_info(OPENED(file), PTR(info)); }

SHIM(jint, setHints, jlong file, jlong info) { return MPI_File_set_info(OPENED(file), INFO(info)); }

SHIM(jint, setView, jlong file, jlong displacement, jlong elementType, jlong fileType,
     jlong representation, jlong info) {
  return MPI_File_set_view(OPENED(file), displacement, TYPE(elementType), TYPE(fileType),
                           PTR(representation), INFO(info));
}

SHIM(jint, view, jlong file, jlong displacement, jlong elementType, jlong fileType,
     jlong representation) {
  return MPI_File_get_view(OPENED(file), PTR(displacement), PTR(elementType), PTR(fileType),
                           PTR(representation));
}

SHIM(jint, modes, jlong file, jlong modes) { return MPI_File_get_amode(OPENED(file), PTR(modes)); }

SHIM(jint, typeExtent, jlong file, jlong type, jlong extent) {
  return MPI_File_get_type_extent(OPENED(file), TYPE(type), PTR(extent));
}

SHIM(jint, isAtomic, jlong file, jlong flag) {
  return MPI_File_get_atomicity(OPENED(file), PTR(flag));
}

SHIM(jint, setAtomic, jlong file, jboolean atomic) {
  return MPI_File_set_atomicity(OPENED(file), atomic);
}

SHIM(jint, sync, jlong file) { return MPI_File_sync(OPENED(file)); }

SHIM(jint, seek, jlong file, jboolean shared, jlong offset, jint whence) {
  return shared ? MPI_File_seek_shared(OPENED(file), offset, whence)
                : MPI_File_seek(OPENED(file), offset, whence);
}

SHIM(jint, position, jlong file, jboolean shared, jlong offset) {
  return shared ? PMPI_File_get_position_shared(OPENED(file), PTR(offset))
                : PMPI_File_get_position(OPENED(file), PTR(offset));
}

SHIM(jint, byteOffset, jlong file, jlong offset, jlong bytes) {
  return PMPI_File_get_byte_offset(OPENED(file), offset, PTR(bytes));
}

/* The reading or the writing function whose name has this prefix and suffix. */
#define EITHER(prefix, suffix, ...)                                     \
  (writes ? MPI_File_##prefix##write##suffix(OPENED(file), __VA_ARGS__) \
          : MPI_File_##prefix##read##suffix(OPENED(file), __VA_ARGS__))
#define DATA PTR(data), count, TYPE(type)

/* The bytes that an access moved, or the negated error code. */
static jlong moved(int error, const MPI_Status *status) {
  gw_outcome outcome;
  gw_describe(status, &outcome);
  return error == MPI_SUCCESS ? outcome.bytes : -(jlong)error;
}

SHIM(jlong, access, jint kind, jboolean writes, jlong file, jlong offset, jlong data, jint count,
     jlong type) {
  MPI_Status status = {0};
  switch (kind) {
    case AT:
      return moved(EITHER(, _at, offset, DATA, &status), &status);
    case AT_ALL:
      return moved(EITHER(, _at_all, offset, DATA, &status), &status);
    case OWN:
      return moved(EITHER(, , DATA, &status), &status);
    case OWN_ALL:
      return moved(EITHER(, _all, DATA, &status), &status);
    case SHARED:
      return moved(EITHER(, _shared, DATA, &status), &status);
    default:
      return moved(EITHER(, _ordered, DATA, &status), &status);
  }
}

SHIM(jlong, start, jint kind, jboolean writes, jlong file, jlong offset, jlong data, jint count,
     jlong type) {
  MPI_Request request;
  int error =
      kind == AT_ALL ? EITHER(i, _at_all, offset, DATA, &request) : EITHER(i, _all, DATA, &request);
  return gw_started(error, &request);
}

SHIM(jlong, begin, jint kind, jboolean writes, jlong file, jlong offset, jlong data, jint count,
     jlong type) {
  switch (kind) {
    case AT_ALL:
      return -(jlong)EITHER(, _at_all_begin, offset, DATA);
    case OWN_ALL:
      return -(jlong)EITHER(, _all_begin, DATA);
    default:
      return -(jlong)EITHER(, _ordered_begin, DATA);
  }
}

SHIM(jlong, end, jint kind, jboolean writes, jlong file, jlong data) {
  MPI_Status status = {0};
  switch (kind) {
    case AT_ALL:
      return moved(EITHER(, _at_all_end, PTR(data), &status), &status);
    case OWN_ALL:
      return moved(EITHER(, _all_end, PTR(data), &status), &status);
    default:
      return moved(EITHER(, _ordered_end, PTR(data), &status), &status);
  }
}
