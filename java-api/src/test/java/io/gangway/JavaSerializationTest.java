package io.gangway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class JavaSerializationTest {
  private static final JavaSerialization STANDARD = JavaSerialization.standard();

  @Test
  void listingAClassCoversItsSuperclassesArraysAndInnerTables() throws Exception {
    Codec codec = STANDARD.acceptingOnly(LinkedHashMap.class).acceptingOnly(TimeUnit[].class);
    Object[] value = {
      new LinkedHashMap<>(Map.of("a", 1.5)),
      new HashMap<>(Map.of(1, 2)),
      TimeUnit.DAYS,
      new int[2][2]
    };
    assertThat(copy(codec, value)).isEqualTo(value);
    assertThatThrownBy(() -> copy(codec, new HashMap<>(Map.of(1, new ArrayList<>()))))
        .hasMessageContaining("java.util.ArrayList is not a listed class");
  }

  @Test
  void aFilterListsAndRejectsButCannotLiftALimit() throws Exception {
    JavaSerialization codec =
        STANDARD
            .acceptingOnly()
            .withFilter(ObjectInputFilter.Config.createFilter("!java.lang.Long;java.util.*"));
    assertThat(copy(codec, List.of(List.of(1)))).isEqualTo(List.of(List.of(1)));
    assertThatThrownBy(() -> copy(codec, 1L)).hasMessageContaining("rejects java.lang.Long");
    assertThatThrownBy(() -> copy(codec.withMaxDepth(1), List.of(List.of(1))))
        .hasMessageContaining("deeper than 1");
  }

  @Test
  void aCutMessageIsRefusedBeforeItsArrayIsAllocated() throws Exception {
    byte[] cut = Arrays.copyOf(encode(STANDARD, new long[100_000]), 64);
    assertThatThrownBy(() -> STANDARD.decode(new ByteArrayInputStream(cut)))
        .hasMessageContaining("a message of 64 bytes claims an array of 100000");
    List<String> compact = Collections.nCopies(100_000, "x");
    assertThat(copy(STANDARD, compact)).isEqualTo(compact);
  }

  @Test
  void anotherCodecCanWrapIt() throws Exception {
    byte[] bytes = encode(STANDARD, new int[50_000]);
    assertThat(STANDARD.decode(new BufferedInputStream(new ByteArrayInputStream(bytes))))
        .isEqualTo(new int[50_000]);
  }

  @Test
  void limitsMustBePositive() {
    assertThatThrownBy(() -> STANDARD.withMaxBytes(0)).hasMessageContaining("positive, not 0");
    assertThatThrownBy(() -> STANDARD.withMaxDepth(-1)).hasMessageContaining("positive, not -1");
  }

  private static Object copy(Codec codec, Object value) throws Exception {
    return codec.decode(new ByteArrayInputStream(encode(codec, value)));
  }

  private static byte[] encode(Codec codec, Object value) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    codec.encode(value, out);
    return out.toByteArray();
  }
}
