package io.gangway.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.cli.launch.Placement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrowdingTest {
  private static final long GIB = 1L << 30;

  /** The node has 16 GiB and 32 CPUs. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          HOME=/                                                     | 4 | 23 | 1 |
          MPI_LOCALNRANKS=4                                          | 4 | 8  | 0 |
          SLURM_TASKS_PER_NODE=16(x2),8                              | 4 | 23 | 0 | -Xmx768m
          SLURM_TASKS_PER_NODE=2 SLURM_MEM_PER_NODE=4096             | 4 | 0  | 0 | -Xmx1536m
          SLURM_MEM_PER_CPU=512 SLURM_JOB_CPUS_PER_NODE=4(x2)        | 4 | 0  | 0 | 2048 MiB
          SLURM_TASKS_PER_NODE=2 SLURM_MEM_PER_NODE=0                | 4 | 0  | 0 |
          MPI_LOCALNRANKS=4 SLURM_TASKS_PER_NODE=1                   | 1 | 23 | 0 | ProcessorCount=8
          SLURM_STEP_NUM_TASKS=1 SLURM_CPUS_ON_NODE=4                | 1 | 23 | 0 | ProcessorCount=4
          OMPI_COMM_WORLD_LOCAL_SIZE=2 OMPI_COMM_WORLD_SIZE=2        | 1 | 0  | 1 | slot:PE=2
          SLURM_STEP_NUM_TASKS=8 SLURM_TASKS_PER_NODE=8              | 1 | 2  | 2 | --cpus-per-task=4
          SLURM_STEP_NUM_TASKS=16 SLURM_TASKS_PER_NODE=16            | 1 | 2  | 2 |
          """)
  void warnsWithTheCure(String variables, int heapGib, int threads, int oneCoreCpus, String cure) {
    Map<String, String> environment =
        Stream.of(variables.split(" "))
            .map(entry -> entry.split("="))
            .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1]));
    List<String> warnings =
        new Crowding(16 * GIB, 32, heapGib * GIB, threads, oneCoreCpus)
            .warnings(new Placement(environment));
    if (cure == null) {
      assertThat(warnings).isEmpty();
    } else {
      assertThat(warnings).singleElement().asString().contains(cure);
    }
  }
}
