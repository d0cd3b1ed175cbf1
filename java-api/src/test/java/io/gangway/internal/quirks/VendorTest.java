package io.gangway.internal.quirks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class VendorTest {
  static List<Arguments> libraries() {
    return List.of(
        arguments("Open MPI", "4.1.4", 4, 1, false, Banners.OPEN_MPI_4),
        arguments("Open MPI", "5.0.11", 5, 0, false, Banners.OPEN_MPI_5),
        arguments("MPICH", "4.0.2", 4, 0, true, Banners.MPICH_4),
        arguments("MPICH", "5.0.2", 5, 0, true, Banners.MPICH_5),
        arguments("MVAPICH", "4.1", 4, 1, true, Banners.MVAPICH_4),
        arguments("Intel(R) MPI Library", "2021.17", 2021, 17, false, Banners.INTEL),
        arguments("MPICH", "4.10.0rc1", 4, 10, false, Banners.mpich("4.10.0rc1", "ch3:nemesis")));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("libraries")
  void aLibraryIsKnownByItsBanner(
      String name, String version, int major, int minor, boolean ucx, String banner) {
    Vendor vendor = new Vendor(banner);

    assertThat(vendor.name).isEqualTo(name);
    assertThat(vendor.version).isEqualTo(version);
    assertThat(vendor.release)
        .isBetween(Vendor.release(major, minor), Vendor.release(major, minor + 1) - 1);
    assertThat(vendor.hasUcx()).isEqualTo(ucx);
    assertThat(vendor.isOpenMpi()).isEqualTo(name.equals("Open MPI"));
    assertThat(vendor).hasToString(name + " " + version);
  }

  @Test
  void aLibraryWithoutAVersionCountsAsNew() {
    Vendor vendor = new Vendor("Site MPI, built in 2026");

    assertThat(vendor.name).isEqualTo("Site MPI");
    assertThat(vendor.version).isEmpty();
    assertThat(vendor.release).isGreaterThan(Vendor.release(99, 0));
  }

  @ParameterizedTest
  @CsvSource({"'ch4:ofi,ucx',true", "ch4:ofi,false", "ch4:ofi --without-ucx,false"})
  void onlyTheDeviceTellsOfUcx(String device, boolean ucx) {
    assertThat(new Vendor(Banners.mpich("4.1", device)).hasUcx()).isEqualTo(ucx);
  }

  @ParameterizedTest
  @CsvSource({
    "Open MPI,true",
    "open mpi 5.0,true",
    "Open MPI 5.0.11,true",
    "Open MPI 5.0.1,false",
    "Open MPI 5.0.11.2,false",
    "MPICH,false"
  })
  void aProfileMeansALibraryByWholeWordsAndNumbers(String meant, boolean covered) {
    assertThat(new Vendor(Banners.OPEN_MPI_5).isCoveredBy(meant)).isEqualTo(covered);
  }
}
