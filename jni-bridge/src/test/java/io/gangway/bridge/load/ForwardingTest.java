package io.gangway.bridge.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForwardingTest {
  @TempDir private Path root;

  /** GANGWAY_OWN comes from a wrapper script, which runs on every host. */
  @ParameterizedTest
  @CsvSource({
    "orterun, java, , true",
    "orterun, -x GANGWAY_TRACE java, , false",
    "orterun, -x GANGWAY_TRACE=t java, , false",
    "orterun, -x GANGWAY_TRACE_SIZE java, , true",
    "orterun, -x GANGWAY_* java, , true",
    "prte, -x GANGWAY_* java, , false",
    "orterun, -x GANGWAY_TRACE java : java, , true",
    "orterun, -x GANGWAY_TRACE java : -x GANGWAY_TRACE java, , false",
    "prte, -x GANGWAY_TRACE java : java, , false",
    "orterun, --app file, , false",
    "orterun, java, OMPI_MCA_mca_base_env_list=A;GANGWAY_TRACE, false",
    "orterun, java, OMPI_MCA_mca_base_env_list=GANGWAY_TRACE_SIZE, true",
    "orterun, java, SLURM_JOB_ID=7, false",
    "orterun, java, OMPI_COMM_WORLD_LOCAL_SIZE=4, false",
    "orterun, java, OMPI_COMM_WORLD_LOCAL_RANK=1, false",
    "orted, java, , false"
  })
  void warnsOnlyOfWhatStaysOnMpirunsHost(
      String daemon, String arguments, String variable, boolean warns) throws IOException {
    Map<String, String> environment = new HashMap<>();
    environment.put("OMPI_COMM_WORLD_SIZE", "4");
    environment.put("OMPI_COMM_WORLD_LOCAL_SIZE", "2");
    environment.put("OMPI_COMM_WORLD_LOCAL_RANK", "0");
    if (variable != null) {
      environment.put(variable.split("=")[0], variable.split("=")[1]);
    }
    FakeMachine machine = new FakeMachine(root);
    machine.startParentsWith("mpirun " + arguments, "HOME=/ GANGWAY_TRACE=t");
    Launch launch = machine.launch(environment, "usr/bin/" + daemon);
    String warning = Forwarding.warning(launch, List.of("GANGWAY_TRACE", "GANGWAY_OWN"));
    if (warns) {
      assertThat(warning).endsWith("give mpirun: -x GANGWAY_TRACE");
    } else {
      assertThat(warning).isNull();
    }
  }
}
