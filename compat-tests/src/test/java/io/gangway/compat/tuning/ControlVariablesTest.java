package io.gangway.compat.tuning;

import static io.gangway.compat.support.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.gangway.Communicator;
import io.gangway.ErrorClass;
import io.gangway.MpiException;
import io.gangway.Op;
import io.gangway.compat.support.Intel;
import io.gangway.junit.MpiLauncher;
import io.gangway.junit.MpiLauncher.Family;
import io.gangway.junit.MpiTest;
import io.gangway.tuning.Binding;
import io.gangway.tuning.Category;
import io.gangway.tuning.ControlVariable;
import io.gangway.tuning.Effect;
import io.gangway.tuning.Scope;
import io.gangway.tuning.Tuning;
import io.gangway.tuning.Value;
import io.gangway.tuning.ValueType;
import io.gangway.tuning.Verbosity;
import java.util.ArrayList;
import java.util.List;

class ControlVariablesTest {
  static final String NO_CHOICES = "Intel MPI has no variable with named choices";

  private static String byFamily(MpiLauncher library, String openMpi, String mpich) {
    return library.family() == Family.OPEN_MPI ? openMpi : "MPIR_CVAR_" + mpich;
  }

  @MpiTest
  void everyVariableIsReadAndItsValueParsesBack() {
    try (Tuning tuning = Tuning.open()) {
      List<ControlVariable> all = tuning.controlVariables();
      List<String> unreadable = new ArrayList<>();
      for (ControlVariable variable : all) {
        assertThat(variable.scope()).isNotEqualTo(Scope.OTHER);
        assertThat(variable.verbosity()).isNotEqualTo(Verbosity.OTHER);
        assertThat(variable.binding()).isEqualTo(Binding.NONE);
        Value value;
        try {
          value = variable.read();
        } catch (MpiException e) {
          unreadable.add(variable.name());
          continue;
        }
        // Open MPI leaves some constants without a value of their enumeration.
        if (variable.scope() != Scope.CONSTANT && value.type() != ValueType.STRING) {
          assertThat(variable.parse(value.toString())).as(variable.name()).isEqualTo(value);
        }
      }
      assertThat(all).hasSizeGreaterThan(300);
      assertThat(unreadable).hasSizeLessThan(12);
    }
  }

  @MpiTest
  void categoriesHoldTheVariables(MpiLauncher library) {
    try (Tuning tuning = Tuning.open()) {
      boolean openMpi = library.family() == Family.OPEN_MPI;
      assertThat(tuning.category(openMpi ? "ompi_coll_tuned" : "COLLECTIVE").controlVariables())
          .extracting(ControlVariable::name)
          .contains(byFamily(library, "coll_tuned_bcast_algorithm", "BCAST_SHORT_MSG_SIZE"));
      if (!openMpi) {
        assertThat(tuning.category("COLLECTIVE").description()).contains("collective");
      } else {
        assertThat(tuning.category("ompi_coll").categories())
            .extracting(Category::name)
            .contains("ompi_coll_tuned");
        assertThat(tuning.category("ompi_pml_ob1").performanceVariables()).hasSize(2);
      }
    }
  }

  @MpiTest
  void badNamesValuesAndObjectsAreRefused(Communicator world, MpiLauncher library) {
    try (Tuning tuning = Tuning.open()) {
      String size = byFamily(library, "btl_tcp_eager_limit", "BCAST_SHORT_MSG_SIZE");
      ControlVariable number = tuning.controlVariable(size);
      ControlVariable text =
          tuning.controlVariable(byFamily(library, "btl_tcp_if_include", "DEFAULT_THREAD_LEVEL"));

      assertRefused(ErrorClass.ARGUMENT, "mean " + size, () -> tuning.controlVariable(size + "s"));
      for (String bad : List.of("", "abc", "1,024", "1.5", "010", "9".repeat(20))) {
        assertRefused(ErrorClass.ARGUMENT, "an integer from", () -> number.write(bad));
      }
      assertRefused(ErrorClass.ARGUMENT, "at most", () -> text.write("x".repeat(5000)));
      assertRefused(ErrorClass.ARGUMENT, "the whole process", () -> number.boundTo(world));
      assertThat(List.of("32768", "32k", "32 KiB", "0x8000"))
          .allSatisfy(typed -> assertThat(number.parse(typed).asLong()).isEqualTo(32768));
    }
  }

  @MpiTest
  void aChoiceGoesByItsName(MpiLauncher library) {
    assumeFalse(Intel.is(library), NO_CHOICES);
    try (Tuning tuning = Tuning.open()) {
      ControlVariable choice =
          tuning.controlVariable(
              byFamily(library, "coll_tuned_bcast_algorithm", "BCAST_INTRA_ALGORITHM"));
      assertRefused(ErrorClass.ARGUMENT, "one of: ", () -> choice.write("fastest"))
          .hasMessageContaining("binomial");
      assertRefused(ErrorClass.ARGUMENT, "one of: ", () -> choice.write(99));
      assertThat(choice.parse("Binomial").asLong()).isEqualTo(choice.enumeration().get("binomial"));
    }
  }

  @MpiTest
  void aWriteThatComesTooLateSaysHowToSetTheVariable(MpiLauncher library) {
    // Of all these, the libraries themselves refuse only the first of Open MPI.
    List<String> names =
        Intel.is(library)
            ? List.of("MPIR_CVAR_BCAST_NODE_KARY_SEGSIZE", "MPIR_CVAR_INTEL_SHM_CELL_FWD_SIZE")
            : List.of(
                byFamily(library, "btl_tcp_eager_limit", "NOLOCAL"),
                byFamily(library, "btl_vader_fbox_size", "CH4_SHM_POSIX_IQUEUE_CELL_SIZE"));
    try (Tuning tuning = Tuning.open()) {
      for (String name : names) {
        ControlVariable variable = tuning.controlVariable(name);
        Value before = variable.read();

        assertRefused(
                ErrorClass.READ_ONLY, "Mpi.builder().variable(\"" + name, () -> variable.write(1))
            .hasMessageContainingAll("GANGWAY_PROFILE", variable.environmentName() + "=1");
        assertThat(variable.read()).isEqualTo(before);
      }
    }
  }

  @MpiTest
  void aWriteIsReadBackAndTellsItsEffect(Communicator world, MpiLauncher library) {
    assumeFalse(Intel.is(library), NO_CHOICES);
    try (Tuning tuning = Tuning.open()) {
      ControlVariable algorithm =
          tuning.controlVariable(
              byFamily(library, "coll_tuned_allreduce_algorithm", "ALLREDUCE_INTRA_ALGORITHM"));
      long before = algorithm.read().asLong();

      assertThat(algorithm.write("recursive_doubling"))
          .isEqualTo(library.family() == Family.OPEN_MPI ? Effect.IGNORED : Effect.IMMEDIATE);
      assertThat(algorithm.read().asLong()).isEqualTo(3).isNotEqualTo(before);
      assertThat(world.allReduce(1, Op.SUM)).isEqualTo(2);
      algorithm.write(before);
    }
  }

  @MpiTest
  void collectivesRunAfterTheInterfaceIsClosed(Communicator world) {
    Tuning tuning = Tuning.open();
    ControlVariable variable = tuning.controlVariables().get(0);
    tuning.close();
    tuning.close();

    try (Communicator copy = world.duplicate()) {
      copy.barrier();
      assertThat(copy.allReduce(world.rank() + 1, Op.SUM)).isEqualTo(3);
    }
    assertRefused(ErrorClass.ARGUMENT, "has been closed", variable::read);
    try (Tuning again = Tuning.open()) {
      assertThat(again.findControlVariable(variable.name())).isPresent();
    }
  }
}
