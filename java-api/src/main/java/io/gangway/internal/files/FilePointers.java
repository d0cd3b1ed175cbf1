package io.gangway.internal.files;

import io.gangway.ErrorClass;
import io.gangway.FileMode;
import io.gangway.FileView;
import io.gangway.SeekOrigin;
import io.gangway.bridge.Constants;
import io.gangway.bridge.FileCalls;
import io.gangway.internal.core.Call;
import io.gangway.internal.core.Hints;
import io.gangway.internal.memory.Block;
import io.gangway.internal.types.External32;
import io.gangway.internal.types.ForeignTypes;
import io.gangway.internal.types.Span;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.TypeMap;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** A file's view, its two pointers, and where the file ends in the view. Guarded by the gate. */
public final class FilePointers {
  private static final long LAST_BYTE = Long.MAX_VALUE / 4;
  private static final String NATIVE = "native";
  private static final String PORTABLE = "external32";
  private static final Set<String> REPRESENTATIONS = Set.of(NATIVE, "internal", PORTABLE);

  /** What a {@code FileView} stands for. */
  public record View(
      long displacement, TypeHandle elementType, TypeHandle fileType, String representation) {}

  private final FileHandle file;
  private View view = new View(0, TypeHandle.BYTE, TypeHandle.BYTE, NATIVE);
  private long lastOffset = LAST_BYTE;
  long elementBytes = 1;

  /** Whether the view is one run of bytes. */
  boolean gapless = true;

  /** Whether Gangway must convert the data to and from {@link External32}. */
  boolean converts;

  FilePointers(FileHandle file) {
    this.file = file;
  }

  public View view() {
    try (Call call = Call.open("MPI_File_get_view")) {
      file.live(call);
      return view;
    }
  }

  public void setView(View wanted, Map<String, String> hints) {
    try (Call call = file.transfers.settle("MPI_File_set_view")) {
      check(call.operation(), wanted);
      long element = call.use(wanted.elementType);
      long pattern = call.use(wanted.fileType);
      // The MPICH family's non-blocking accesses use freed memory when they convert, and Open MPI 5
      // hangs at the end of the file. So Gangway converts, and the library moves plain bytes.
      long name = call.text(NATIVE);
      boolean current = wanted.displacement == FileView.CURRENT;
      long given = current ? FileCalls.constant("MPI_DISPLACEMENT_CURRENT") : wanted.displacement;
      long info = Hints.of(call, hints);
      file.checkBlocking(
          call, () -> FileCalls.setView(file.handle, given, element, pattern, name, info));
      long start = current ? askForView(call, false).displacement : given;
      note(new View(start, wanted.elementType, wanted.fileType, wanted.representation));
    }
  }

  /** Takes on the view that native code has set. */
  void adoptView(Call call) {
    View found = askForView(call, true);
    if (found.representation().equalsIgnoreCase(PORTABLE)) {
      throw file.refuse(
          call.operation(),
          ErrorClass.UNSUPPORTED_REPRESENTATION,
          "libraries do not convert safely: borrow it with a native view, and set external32 then");
    }
    note(found);
  }

  private View askForView(Call call, boolean withTypes) {
    Block start = call.out();
    Block element = call.out();
    Block pattern = call.out();
    Block name = call.reserve(Constants.number("MPI_MAX_DATAREP_STRING") + 1);
    file.check(
        FileCalls.view(
            file.handle, start.address(), element.address(), pattern.address(), name.address()),
        call.operation());
    try {
      return new View(
          start.asLong(),
          withTypes ? ForeignTypes.copy(call, element.asLong()) : TypeHandle.BYTE,
          withTypes ? ForeignTypes.copy(call, pattern.asLong()) : TypeHandle.BYTE,
          name.asText());
    } finally {
      ForeignTypes.release(call, element.asLong());
      ForeignTypes.release(call, pattern.asLong());
    }
  }

  private void note(View next) {
    TypeHandle pattern = next.fileType();
    view = next;
    file.steps.reset();
    elementBytes = next.elementType().size();
    gapless = pattern.map.gapless && pattern.map.first == 0;
    converts = next.representation().equals(PORTABLE);
    long perPattern = pattern.size() / elementBytes;
    lastOffset = perPattern == 0 ? 0 : LAST_BYTE / Math.max(pattern.extent(), pattern.size());
    lastOffset *= perPattern;
  }

  private void check(String operation, View wanted) {
    long start = wanted.displacement();
    TypeHandle element = wanted.elementType();
    TypeHandle pattern = wanted.fileType();
    boolean sequential = file.modes.contains(FileMode.SEQUENTIAL);
    if (sequential != (start == FileView.CURRENT)) {
      throw file.refuse(
          operation, ErrorClass.ARGUMENT, "SEQUENTIAL files, and no others, take FileView.CURRENT");
    }
    if (!sequential && (start < 0 || start > LAST_BYTE)) {
      throw file.refuse(operation, ErrorClass.ARGUMENT, "a view cannot start at byte " + start);
    }
    if (element.size() == 0 || pattern.size() % element.size() != 0) {
      throw file.refuse(operation, ErrorClass.TYPE, pattern + " is not made of " + element);
    }
    if (pattern.size() > 0
        && (pattern.map.first < 0
            || pattern.extent() <= 0
            || lastStart(pattern.map, new HashMap<>()).isEmpty())) {
      throw file.refuse(operation, ErrorClass.TYPE, pattern + " does not ascend from 0");
    }
    if (!REPRESENTATIONS.contains(wanted.representation())) {
      String reason = "\"" + wanted.representation() + "\" is not native, internal or external32";
      throw file.refuse(operation, ErrorClass.UNSUPPORTED_REPRESENTATION, reason);
    }
  }

  /** The offset of an item's last element, unless some element lies before the one before it. */
  private static OptionalLong lastStart(TypeMap map, Map<TypeMap, OptionalLong> known) {
    long last = map.first;
    for (TypeMap.Part part : map.parts) {
      OptionalLong inner = known.get(part.map());
      if (inner == null) {
        inner = lastStart(part.map(), known);
        known.put(part.map(), inner);
      }
      if (inner.isEmpty()
          || part.offset() + part.map().first < last
          || (part.count() > 1 && part.stride() + part.map().first < inner.getAsLong())) {
        return OptionalLong.empty();
      }
      last = part.offset() + (part.count() - 1) * part.stride() + inner.getAsLong();
    }
    return OptionalLong.of(last);
  }

  /** Throws unless the view has this element. */
  void requireOffset(String operation, long offset) {
    if (offset < 0 || offset > lastOffset) {
      throw file.refuse(operation, ErrorClass.ARGUMENT, "there is no offset " + offset);
    }
  }

  /** Throws unless the data is whole elements of a view that has some. */
  void requireWholeElements(String operation, Span data) {
    if (elementBytes != 1 && data.bytes % elementBytes != 0) {
      String reason = data + " is not a whole number of the view's " + view.elementType();
      throw file.refuse(operation, ErrorClass.TYPE, reason);
    }
    if (lastOffset == 0 && data.bytes > 0) {
      throw file.refuse(operation, ErrorClass.COUNT, "this rank's view is empty");
    }
  }

  /** Throws unless the file is open and allows the use of that pointer, or of offsets. */
  void requireUsable(String operation, boolean shared) {
    file.live(operation);
    if (shared) {
      file.steps.requireKnown(operation);
    } else {
      file.requireSeekable(operation);
    }
  }

  public long position(boolean shared) {
    String operation = shared ? "MPI_File_get_position_shared" : "MPI_File_get_position";
    long position =
        file.ask(
            operation,
            (handle, out) -> {
              requireUsable(operation, shared);
              return FileCalls.position(handle, shared, out);
            });
    if (shared && position < 0) {
      throw file.steps.lostPointer(operation);
    }
    return position;
  }

  /** Moves this rank's pointer to the end of some bytes that start at an element. */
  void seekPast(long offset, long bytes) {
    seek(false, offset + bytes / elementBytes, SeekOrigin.START);
  }

  /** Libraries misplace the end of a view with holes, so this finds the element itself. */
  public void seek(boolean shared, long offset, SeekOrigin origin) {
    try (Call call = Call.open(shared ? "MPI_File_seek_shared" : "MPI_File_seek")) {
      file.requireSeekable(call.operation());
      if (shared && origin == SeekOrigin.CURRENT) {
        file.steps.requireKnown(call.operation());
      }
      boolean absolute = !shared || origin == SeekOrigin.START;
      long target = offset;
      if (absolute) {
        target +=
            switch (origin) {
              case START -> 0;
              case CURRENT -> position(false);
              case END -> elementsInFile(0, lastOffset);
            };
        requireOffset(call.operation(), target);
      }
      // The shared pointer and the size may change until all ranks are in the call.
      String whence = origin == SeekOrigin.END ? "MPI_SEEK_END" : "MPI_SEEK_CUR";
      int from = (int) FileCalls.constant(absolute ? "MPI_SEEK_SET" : whence);
      long by = target;
      file.checkBlocking(call, () -> FileCalls.seek(file.handle, shared, by, from));
      if (shared) {
        file.steps.reset();
      }
    }
  }

  public long byteOffset(long offset) {
    try (Call call = Call.open("MPI_File_get_byte_offset")) {
      file.live(call);
      requireOffset(call.operation(), offset);
      return gapless || lastOffset == 0
          ? view.displacement() + offset * elementBytes
          : file.ask(call.operation(), (handle, out) -> FileCalls.byteOffset(handle, offset, out));
    }
  }

  /** How many of the wanted bytes, from an element on, are in whole elements of the file. */
  long bytesInFile(long offset, long wanted) {
    return elementsInFile(offset, wanted / elementBytes) * elementBytes;
  }

  private long elementsInFile(long offset, long most) {
    long size = file.size();
    TypeMap element = view.elementType().map;
    long lastStart = size - (element.end - element.first);
    long low = 0;
    long high = Math.min(Math.min(most, lastOffset - offset), size / elementBytes);
    // Most reads lie wholly inside the file, so the search tries that first.
    for (long tried = high; low < high; tried = (low + high + 1) / 2) {
      if (byteOffset(offset + tried - 1) <= lastStart) {
        low = tried;
      } else {
        high = tried - 1;
      }
    }
    return low;
  }
}
