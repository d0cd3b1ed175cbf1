package io.gangway.bridge.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LibcTest {
  private final Libc libc = Libc.get();

  @Test
  void symbolLeadsToItsLibrary() {
    long handle = libc.dlopen("libm.so.6", false);
    assertThat(Folders.name(libc.fileOf(libc.dlsym(handle, "cos")))).startsWith("libm");
    assertThat(libc.dlsym(handle, "PMPI_Init")).isZero();
    assertThat(libc.dlsym(Libc.GLOBAL_SYMBOLS, "getenv")).isNotZero();
  }

  @Test
  void failureHasTheDynamicLinkersWords() {
    assertThatThrownBy(() -> libc.dlopen("libgangway-absent.so", false))
        .isInstanceOf(LoadException.class)
        .hasMessageStartingWith("libgangway-absent.so: ");
    assertThatThrownBy(() -> libc.fileOf(8))
        .isInstanceOf(LoadException.class)
        .hasMessage("The dynamic linker knows no library at 0x8");
  }

  @Test
  void calledFunctionWritesIntoTheArray() {
    ByteBuffer time = ByteBuffer.allocate(2 * Long.BYTES).order(ByteOrder.nativeOrder());
    long function = libc.dlsym(Libc.GLOBAL_SYMBOLS, "gettimeofday");
    long before = Instant.now().getEpochSecond();
    assertThat(libc.call(function, time.array(), new byte[2 * Integer.BYTES])).isZero();
    assertThat(time.getLong(0)).isBetween(before, Instant.now().getEpochSecond());
  }

  @Test
  void closedDescriptorHasNoPeer() {
    assertThat(libc.peerOf(999_999_999)).isZero();
  }
}
