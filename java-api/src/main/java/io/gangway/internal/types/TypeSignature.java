package io.gangway.internal.types;

import io.gangway.internal.report.Amount;

/**
 * A hash of a sequence of basic elements, which does not depend on how datatypes group them.
 *
 * @param scale what a hash that precedes this sequence must be multiplied by
 */
public record TypeSignature(long hash, long scale) {
  private static final TypeSignature EMPTY = new TypeSignature(0, 1);
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** The signature of {@code count} items. */
  private static TypeSignature of(TypeMap map, long count) {
    TypeSignature item = EMPTY;
    if (!map.basicName.isEmpty()) {
      item = new TypeSignature(map.basicName.hashCode(), MULTIPLIER);
    }
    for (TypeMap.Part part : map.parts) {
      item = item.then(of(part.map(), part.count()));
    }
    TypeSignature all = EMPTY;
    for (long left = count; left > 0; left >>= 1) {
      all = (left & 1) == 0 ? all : all.then(item);
      item = item.then(item);
    }
    return all;
  }

  /** So many items, as other ranks can compare them. */
  public static Amount amount(TypeHandle type, long count) {
    return prefix(type, count * type.size());
  }

  /** The first bytes of a message of such items, which may end inside one. */
  public static Amount prefix(TypeHandle type, long bytes) {
    if (bytes == 0) {
      return Amount.NOTHING;
    }
    boolean untyped = type.element != null && type.element.isUntyped();
    String count =
        bytes % type.size() == 0 ? bytes / type.size() + " " : bytes + " bytes as items of ";
    return new Amount(bytes, ofBytes(type.map, bytes).hash, untyped, count + type);
  }

  /** An element that is cut off counts as none. */
  private static TypeSignature ofBytes(TypeMap map, long bytes) {
    TypeSignature all = of(map, bytes / map.size);
    long rest = bytes % map.size;
    for (TypeMap.Part part : map.parts) {
      long piece = Math.min(rest, part.count() * part.map().size);
      all = piece == 0 ? all : all.then(ofBytes(part.map(), piece));
      rest -= piece;
    }
    return all;
  }

  private TypeSignature then(TypeSignature next) {
    return new TypeSignature(hash * next.scale + next.hash, scale * next.scale);
  }
}
