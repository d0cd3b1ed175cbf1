package io.gangway.internal.quirks;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.internal.quirks.Site.Rdma;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is foreseen for sites that the tests cannot have. */
class NetworksTest {
  /** A word is a parameter as {@code name=value}, a component, or {@code one-host}. */
  private record Described(Rdma rdma, List<String> words) implements Site {
    @Override
    public @Nullable String parameter(String name) {
      return words.stream()
          .filter(word -> word.startsWith(name + "="))
          .map(word -> word.substring(name.length() + 1))
          .findFirst()
          .orElse(null);
    }

    @Override
    public boolean has(String component) {
      return words.contains(component);
    }

    @Override
    public boolean holdsWholeJob() {
      return words.contains("one-host");
    }
  }

  private static Networks networks(String version, Rdma rdma, String site) {
    return new Networks(
        new Vendor("Open MPI v" + version), new Described(rdma, List.of(site.split(" "))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          4.1.6  | OTHER | pml_ucx                                   | true  |
          4.1.7  | OTHER | pml_ucx osc_ucx                           | false |
          5.0.3  | OTHER | pml_ucx osc_ucx                           | true  |
          5.0.4  | OTHER | pml_ucx                                   | false |
          5.0.3  | OTHER | btl_ofi                                   | false |
          5.0.3  | OTHER | pml_ucx osc_ucx pml=ob1                   | false |
          5.0.3  | OTHER | pml_ucx pml=^cm,ucx                       | false |
          5.0.3  | NONE  | pml_ucx osc_ucx                           | false |
          5.0.3  | NONE  | pml_ucx pml=ucx                           | true  |
          5.0.3  | NONE  | pml_ucx pml=^ob1                          | true  |
          5.0.3  | NONE  | pml_ucx pml_ucx_devices=any               | true  |
          4.1.0  | NONE  | pml_ucx                                   | true  |
          4.1.1  | NONE  | pml_ucx                                   | false |
          4.1.4  | OTHER | pml_ucx osc_ucx pml=^ucx osc=^ucx,pt2pt   | false |
          4.1.4  | OTHER | pml_ucx osc_ucx pml=ob1                   | true  | osc/ucx
          4.1.4  | NONE  | pml_ucx osc_ucx                           | true  |
          4.1.4  | NONE  | pml_ucx osc_ucx osc=ucx                   | true  | osc/ucx
          5.0.10 | OTHER | coll_hcoll                                | true  | coll/hcoll
          5.0.10 | NONE  | coll_hcoll                                | false |
          5.0.10 | OTHER | coll_hcoll coll_hcoll_enable=0            | false |
          5.0.10 | OTHER | coll_hcoll coll=^hcoll                    | false |
          5.0.10 | OTHER | coll_ucc                                  | false |
          5.0.10 | NONE  | coll_ucc coll_ucc_enable=1                | true  | coll/ucc
          """)
  void theLevelRisesOnlyWhereAComponentForOneThreadMayRun(
      String version, Rdma rdma, String site, boolean multiple, @Nullable String helper) {
    assertThat(networks(version, rdma, site).needsMultiple()).isEqualTo(multiple);
    assertThat(networks(version, rdma, site).oneThreadHelper()).isEqualTo(helper);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          AUTO | NONE     | btl_openib                     | true
          AUTO | OTHER    | btl_openib                     | false
          AUTO | ETHERNET | btl_ofi                        | false
          AUTO | OTHER    | btl_openib one-host            | true
          AUTO | OTHER    | btl_openib btl=tcp,vader,self  | true
          AUTO | OTHER    | btl_openib btl=^uct,openib,ofi | true
          ON   | OTHER    | btl_openib                     | true
          OFF  | NONE     | btl_openib                     | false
          """)
  void theGuardIsOffOnRdmaUnlessAsked(GuardChoice choice, Rdma rdma, String site, boolean on) {
    assertThat(choice.guards(networks("4.1.4", rdma, site))).isEqualTo(on);
  }

  @ParameterizedTest
  @CsvSource({
    "4.1.8,ETHERNET,btl_openib,true",
    "4.1.8,OTHER,btl_openib,false",
    "4.1.8,OTHER,btl_openib btl_openib_cpc_include=rdmacm,true",
    "4.1.8,ETHERNET,btl_openib btl=^openib,false",
    "4.1.8,ETHERNET,btl_openib pml=ucx,false",
    "4.1.8,ETHERNET,btl_openib one-host,false",
    "5.0.0,ETHERNET,btl_openib,false"
  })
  void openibNeedsRdmacmOnEthernet(String version, Rdma rdma, String site, boolean needed) {
    assertThat(networks(version, rdma, site).needsRdmacm()).isEqualTo(needed);
  }

  @Test
  void onlyAnActivePortCounts(@TempDir Path classes) throws IOException {
    assertThat(ThisSite.rdmaUnder(classes.toFile())).isEqualTo(Rdma.NONE);
    assertThat(withPort(classes, "irdma0", "1: DOWN", "Ethernet")).isEqualTo(Rdma.NONE);
    assertThat(withPort(classes, "mlx5_0", "4: ACTIVE", "InfiniBand")).isEqualTo(Rdma.OTHER);
    assertThat(withPort(classes, "mlx5_1", "4: ACTIVE", "Ethernet")).isEqualTo(Rdma.ETHERNET);
  }

  private static Rdma withPort(Path classes, String card, String state, String link)
      throws IOException {
    Path port = Files.createDirectories(classes.resolve("infiniband/" + card + "/ports/1"));
    Files.writeString(port.resolve("state"), state + "\n");
    Files.writeString(port.resolve("link_layer"), link + "\n");
    return ThisSite.rdmaUnder(classes.toFile());
  }

  @Test
  void aParameterFileHasCommentsAndSpaces(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("conf"), " # pml = ob1\n\npml = ^ucx \r\nbtl=\"tcp,self\"");
    Map<String, String> values = new HashMap<>();

    ThisSite.read(file.toFile(), values);
    ThisSite.read(folder.resolve("missing").toFile(), values);

    assertThat(values).isEqualTo(Map.of("pml", "^ucx", "btl", "tcp,self"));
  }
}
