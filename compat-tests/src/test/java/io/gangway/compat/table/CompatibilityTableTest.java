package io.gangway.compat.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.gangway.compat.table.CompatibilityTable.Row;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompatibilityTableTest {
  @Test
  void eachResultCountsForItsOwnLibraryAndJdk(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("TEST-a.B.xml"),
        """
        <testsuite>
          <properties><property name="java.specification.version" value="17"/></properties>
          <testcase classname="a.B" name="sums(Communicator) mpich-5.0.2, 2 ranks"/>
          <testcase classname="a.B" name="sums(Communicator) mpich-5.0.2, 4 ranks"><skipped/></testcase>
          <testcase classname="a.B" name="ends(MpiLauncher)[2] mpich-5.0.2-abi"><error/></testcase>
          <testcase classname="a.B" name="parses"><failure/></testcase>
        </testsuite>
        """);
    List<Row> rows =
        List.of(
            new Row("mpich-5.0.2", 17, "a"),
            new Row("mpich-5.0.2", 25, "b"),
            new Row("mpich-5.0.2-abi", 17, "c"));
    assertThat(CompatibilityTable.tests(rows, TestResults.under(folder)))
        .contains(
            "| mpich-5.0.2 | 17 | 1 | 0 | 1 | a |",
            "| mpich-5.0.2 | 25 | not run |",
            "| mpich-5.0.2-abi | 17 | 0 | 1 | 0 | c |",
            "Failed: `B.ends`, mpich-5.0.2-abi JDK 17",
            "Failed: `B.parses`");
  }
}
