package io.gangway.internal.verify;

import io.gangway.MpiException;
import io.gangway.internal.core.RequestState;
import io.gangway.internal.judge.Event.Place;
import io.gangway.internal.judge.Link;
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
import java.util.Objects;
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
  final class Loan {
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

    private Side side(String detail) {
      String verb = written ? "receives into " : "sends ";
      String deed = verb + data.count + " " + data.type + " in " + place.function();
      return new Side(rank, deed + detail, place.site());
    }
  }

  private final int rank;
  private final Link link;
  private final Block scratch = BlockPool.take(PIECE_BYTES);
  private final ByteBuffer copied = scratch.bytes.duplicate();
  private final IdentityHashMap<Object, Extents<Loan>> read = new IdentityHashMap<>();
  private final IdentityHashMap<Object, Extents<Loan>> written = new IdentityHashMap<>();

  /** Hold the gate. */
  Buffers(int rank, Link link) {
    this.rank = rank;
    this.link = link;
  }

  /** Checks that an operation may use the data now. {@link #keep} makes that last. */
  synchronized Loan check(Span data, boolean writes, Place place) {
    Loan loan = new Loan(data, writes, place);
    int row = data.memory instanceof VirtualMemory rows ? rows.replacedRow() : -1;
    if (row >= 0) {
      String detail = ", from a Data whose array has since got another row " + row;
      link.accuse(Kind.REPLACED_ROW, loan.side(detail));
    }
    if (writes && !loan.own.isEmpty() && loan.own.size() < data.bytes) {
      link.accuse(Kind.OVERLAP, loan.side(", with a type that covers some bytes twice"));
    }
    checkAgainst(written, loan);
    if (writes) {
      checkAgainst(read, loan);
    }
    return loan;
  }

  private void checkAgainst(IdentityHashMap<Object, Extents<Loan>> loans, Loan loan) {
    List<Loan> others = overlapping(loans, loan);
    for (int i = 0; i < others.size(); i++) {
      Loan other = others.get(i);
      // Nothing shows when the program knows that a freed request has ended.
      if (other.request == null || !other.request.freed) {
        Side earlier = other.side(", and has not completed that");
        link.accuse(Kind.OVERLAP, earlier, loan.side(", on some of the same memory"));
      }
    }
  }

  private static List<Loan> overlapping(IdentityHashMap<Object, Extents<Loan>> loans, Loan loan) {
    Extents<Loan> near = loans.get(loan.space);
    return near == null || loan.own.isEmpty() ? List.of() : near.overlapping(loan.shared);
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
      if (!loan.written && overlapping(written, loan).isEmpty()) {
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

  /** Ends an operation's loans. If its end is seen, what it reads must not have changed. */
  synchronized void end(List<Loan> loans, boolean seen) {
    for (int i = 0; i < loans.size(); i++) {
      Loan loan = loans.get(i);
      if (loan.key == null) {
        continue;
      }
      if (seen && !loan.written && hasChanged(loan)) {
        String deed = "has changed that data before it completes this";
        link.accuse(Kind.CHANGED, loan.side(""), new Side(rank, deed, CallSite.line()));
      }
      IdentityHashMap<Object, Extents<Loan>> all = loan.written ? written : read;
      Extents<Loan> near = Objects.requireNonNull(all.get(loan.space));
      near.remove(loan.key);
      loan.key = null;
      if (near.isEmpty()) {
        all.remove(loan.space);
      }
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
