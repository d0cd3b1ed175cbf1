package io.gangway.internal.verify;

import io.gangway.internal.report.Amount;
import io.gangway.internal.types.TypeHandle;
import io.gangway.internal.types.TypeSignature;
import org.jspecify.annotations.Nullable;

/**
 * The amounts of recent messages. One that comes again is the same object, which reaches the judge
 * as a number. Guarded by the {@link Ledger}.
 */
final class Amounts {
  private static final int SLOTS = 127;

  private record Known(TypeHandle type, long bytes, Amount amount) {}

  private final @Nullable Known[] slots = new Known[SLOTS];

  /** The first bytes of a message of such items. */
  Amount of(TypeHandle type, long bytes) {
    int slot = Math.floorMod(type.hashCode() + bytes, SLOTS);
    Known known = slots[slot];
    if (known == null || known.bytes != bytes || !known.type.equals(type)) {
      known = new Known(type, bytes, TypeSignature.prefix(type, bytes));
      slots[slot] = known;
    }
    return known.amount;
  }
}
