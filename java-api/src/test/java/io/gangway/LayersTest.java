package io.gangway;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.gangway.tuning.AppliedSetting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the code to the table of layers in docs/architecture.md. */
class LayersTest {
  private static final String INTERNAL = "io.gangway.internal";
  private static final int MOST_HIDDEN_CLASSES = 15;

  /** Besides enums and exceptions: immutable values, and interfaces that the program implements. */
  private static final Set<Class<?>> PLAIN_VALUES =
      Set.of(
          AppliedSetting.class,
          Cartesian.class,
          Codec.class,
          DistributedGraph.class,
          FileView.class,
          JavaSerialization.class,
          Neighbors.class,
          Peruse.Event.class,
          ScopeBody.class,
          Status.class,
          Topology.class);

  private static final DescribedPredicate<JavaClass> IN_API =
      resideInAnyPackage("io.gangway", "io.gangway.tuning");
  private static final DescribedPredicate<JavaClass> PLAIN =
      describe("are plain values", type -> isPlain(type.getBaseComponentType()));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importUrl(Mpi.class.getProtectionDomain().getCodeSource().getLocation())
          .that(IN_API.or(resideInAnyPackage(INTERNAL + "..")));

  /** Each layer's packages, from the top. */
  private static final Map<String, List<String>> LAYERS = new LinkedHashMap<>();

  @BeforeAll
  static void readTable() throws IOException {
    Files.readAllLines(Path.of(System.getProperty("gangway.test.root"), "docs/architecture.md"))
        .stream()
        .dropWhile(line -> !line.startsWith("| Layer |"))
        .skip(2)
        .takeWhile(line -> line.startsWith("|"))
        .map(row -> row.replace("`", "").split(" *\\| *"))
        .forEach(cells -> LAYERS.put(cells[1], packagesIn(cells[2])));
    assertThat(LAYERS).containsKey("Chapters");
  }

  private static List<String> packagesIn(String cell) {
    return Stream.of(cell.split(", ")).map(name -> INTERNAL + "." + name).toList();
  }

  private static boolean isPlain(JavaClass type) {
    return type.isEnum()
        || type.isAssignableTo(Throwable.class)
        || PLAIN_VALUES.stream().anyMatch(type::isEquivalentTo);
  }

  private static DescribedPredicate<JavaClass> in(List<String> packages) {
    return resideInAnyPackage(packages.toArray(String[]::new));
  }

  @Test
  void everyInternalPackageBelongsToOneLayer() {
    assertThat(CLASSES.that(not(IN_API)).stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(
            LAYERS.values().stream().flatMap(List::stream).toList());
  }

  @Test
  void noLayerUsesAHigherOne() {
    List<String> higher = new ArrayList<>();
    for (List<String> layer : LAYERS.values()) {
      if (!higher.isEmpty()) {
        noClasses().that(in(layer)).should().dependOnClassesThat(in(higher)).check(CLASSES);
      }
      higher.addAll(layer);
    }
  }

  @Test
  void noChapterUsesAnother() {
    List<String> chapters = LAYERS.get("Chapters");
    for (String chapter : chapters) {
      DescribedPredicate<JavaClass> own = in(List.of(chapter));
      noClasses().that(own).should().dependOnClassesThat(in(chapters).and(not(own))).check(CLASSES);
    }
  }

  /** What the layers use of the API has a rule of its own. */
  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("io.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(not(IN_API), IN_API)
        .check(CLASSES);
  }

  @Test
  void theLayersUseOnlyPlainValuesOfTheApi() {
    noClasses()
        .that(not(IN_API))
        .should()
        .dependOnClassesThat(IN_API.and(not(PLAIN)))
        .check(CLASSES);
  }

  @Test
  void theApiPackageHidesLittle() {
    assertThat(CLASSES.that(resideInAnyPackage("io.gangway")))
        .filteredOn(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
        .filteredOn(type -> !type.getModifiers().contains(JavaModifier.PUBLIC))
        .as("package-private classes in io.gangway; what is not API belongs in a layer")
        .hasSizeLessThanOrEqualTo(MOST_HIDDEN_CLASSES);
  }
}
