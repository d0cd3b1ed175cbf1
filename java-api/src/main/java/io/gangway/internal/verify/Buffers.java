package io.gangway.internal.verify;

import io.gangway.MpiException;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.judge.Event.Place;
import io.gangway.internal.judge.Mistake;
import io.gangway.internal.judge.Mistake.Kind;
import io.gangway.internal.judge.Mistake.Side;
import io.gangway.internal.memory.ArrayMemory;
import io.gangway.internal.memory.Block;
import io.gangway.internal.memory.BlockPool;
import io.gangway.internal.memory.Extents;
import io.gangway.internal.memory.NativeMemory;
import io.gangway.internal.memory.Runs;
import io.gangway.internal.memory.VirtualMemory;
import io.gangway.internal.report.CallSite;
import io.gangway.internal.types.Footprint;
import io.gangway.internal.types.Span;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The memory that the program has lent to MPI. A loan lasts until the program learns that its
 * operation has ended, however early the library was done, so that luck plays no part.
 */
final class Buffers {
  private static final int PIECE_BYTES = 1 << 16;

  /** Stands for all memory that has an address. */
  private static final Object NATIVE = new Object();

  /** One operation's use of some data. */
  static final class Loan {
    private final Span data;
    private final boolean written;
    private final Place place;

    /** The offsets in the data's memory, and in the space that it shares with other data. */
    private final Runs own;

    private final Runs shared;
    private final Object space;
    private Extents.@Nullable Key key;
    private @Nullable RequestState request;
    private long checksum;

    private Loan(Span data, boolean written, Place place) {
      this.data = data;
      this.written = written;
      this.place = place;
      own = Footprint.of(data);
      if (data.memory instanceof NativeMemory memory) {
        space = NATIVE;
        shared = own.shiftedBy(memory.address());
      } else {
        space = data.memory instanceof ArrayMemory ? data.memory.owner() : data.memory;
        shared = own;
      }
    }

    private String deed() {
      String items = data.count + " " + data.type;
      return (written ? "receives into " : "sends ") + items + " in " + place.function();
    }
  }

  private final int rank;
  private final Consumer<Mistake> accuse;
  private final Block scratch = BlockPool.take(PIECE_BYTES);
  private final ByteBuffer copied = scratch.bytes.duplicate();
  private final IdentityHashMap<Object, Extents<Loan>> read = new IdentityHashMap<>();
  private final IdentityHashMap<Object, Extents<Loan>> written = new IdentityHashMap<>();

  /** Hold the gate. */
  Buffers(int rank, Consumer<Mistake> accuse) {
    this.rank = rank;
    this.accuse = accuse;
  }

  /** Checks that an operation may use the data now. {@link #keep} makes that last. */
  synchronized Loan check(Span data, boolean writes, Place place) {
    Loan loan = new Loan(data, writes, place);
    int row = data.memory instanceof VirtualMemory rows ? rows.replacedRow() : -1;
    if (row >= 0) {
      accuse(Kind.REPLACED_ROW, loan, ", from a Data whose array has since got another row " + row);
    }
    if (!loan.own.isEmpty()) {
      if (writes && loan.own.size() < data.bytes) {
        accuse(Kind.OVERLAP, loan, ", with a type that covers some bytes twice");
      }
      checkAgainst(written, loan);
      if (writes) {
        checkAgainst(read, loan);
      }
    }
    return loan;
  }

  private void accuse(Kind kind, Loan loan, String detail) {
    accuse.accept(Mistake.of(kind, new Side(rank, loan.deed() + detail, loan.place.site())));
  }

  private void checkAgainst(IdentityHashMap<Object, Extents<Loan>> loans, Loan loan) {
    Extents<Loan> near = loans.get(loan.space);
    if (near == null) {
      return;
    }
    List<Loan> others = near.overlapping(loan.shared);
    for (int i = 0; i < others.size(); i++) {
      Loan other = others.get(i);
      // Nothing shows when the program knows that a freed request has ended.
      if (other.request == null || !other.request.freed) {
        accuse.accept(
            Mistake.of(
                Kind.OVERLAP,
                new Side(rank, other.deed() + ", and has not completed that", other.place.site()),
                new Side(rank, loan.deed() + ", on some of the same memory", loan.place.site())));
      }
    }
  }

  /** Makes an operation's loans last. What it both reads and writes counts as written. */
  synchronized void keep(List<Loan> loans, @Nullable RequestState request) {
    for (int i = 0; i < loans.size(); i++) {
      if (loans.get(i).written) {
        keep(loans.get(i), request);
      }
    }
    for (int i = 0; i < loans.size(); i++) {
      Loan loan = loans.get(i);
      Extents<Loan> near = written.get(loan.space);
      boolean reads = !loan.written && !loan.own.isEmpty();
      if (reads && (near == null || near.overlapping(loan.shared).isEmpty())) {
        keep(loan, request);
      }
    }
  }

  private void keep(Loan loan, @Nullable RequestState request) {
    if (!loan.own.isEmpty()) {
      loan.request = request;
      loan.checksum = loan.written ? 0 : checksum(loan);
      loan.key =
          (loan.written ? written : read)
              .computeIfAbsent(loan.space, unused -> new Extents<>())
              .add(loan.shared, loan);
    }
  }

  /** Checks that what the operation reads is as it was at the start. */
  synchronized void requireUnchanged(List<Loan> loans) {
    for (int i = 0; i < loans.size(); i++) {
      requireUnchanged(loans.get(i));
    }
  }

  private void requireUnchanged(Loan loan) {
    if (loan.key != null && !loan.written && hasChanged(loan)) {
      accuse.accept(
          Mistake.of(
              Kind.CHANGED,
              new Side(rank, loan.deed(), loan.place.site()),
              new Side(rank, "has changed that data before it completes this", CallSite.line())));
    }
  }

  private boolean hasChanged(Loan loan) {
    try {
      return checksum(loan) != loan.checksum;
    } catch (MpiException e) {
      // The library was done, and the data's arena has been closed since or is another thread's.
      return false;
    }
  }

  synchronized void end(List<Loan> loans) {
    for (int i = 0; i < loans.size(); i++) {
      end(loans.get(i));
    }
  }

  private void end(Loan loan) {
    IdentityHashMap<Object, Extents<Loan>> loans = loan.written ? written : read;
    Extents<Loan> near = loans.get(loan.space);
    if (loan.key != null && near != null) {
      near.remove(loan.key);
      loan.key = null;
      if (near.isEmpty()) {
        loans.remove(loan.space);
      }
    }
  }

  private long checksum(Loan loan) {
    CRC32C sum = new CRC32C();
    long[] bounds = loan.own.bounds();
    for (int i = 0; i < bounds.length; i += 2) {
      for (long at = bounds[i]; at < bounds[i + 1]; at += PIECE_BYTES) {
        int piece = (int) Math.min(PIECE_BYTES, bounds[i + 1] - at);
        loan.data.memory.copy(true, at, scratch, 0, piece);
        sum.update(copied.position(0).limit(piece));
      }
    }
    return sum.getValue();
  }
}
