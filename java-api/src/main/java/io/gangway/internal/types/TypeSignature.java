package io.gangway.internal.types;

/**
 * A hash of a sequence of basic elements, which does not depend on how datatypes group them.
 *
 * @param scale what a hash that precedes this sequence must be multiplied by
 */
public record TypeSignature(long hash, long scale) {
  private static final TypeSignature EMPTY = new TypeSignature(0, 1);
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** The signature of {@code count} items. */
  public static TypeSignature of(TypeMap map, long count) {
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

  private TypeSignature then(TypeSignature next) {
    return new TypeSignature(hash * next.scale + next.hash, scale * next.scale);
  }
}
