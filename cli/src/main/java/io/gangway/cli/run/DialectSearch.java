package io.gangway.cli.run;

import io.gangway.cli.Distribution;
import io.gangway.internal.report.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Finds a program together with the package mpi that it is written for.
 *
 * @param searchWith makes a search on the given jars of Gangway's
 */
record DialectSearch(Function<List<String>, ProgramSearch> searchWith) {
  /**
   * The calls of MPJ Express begin with a capital, which only Init and Finalize do in the other.
   */
  private static final Pattern MPJ_CALL =
      Pattern.compile(
          "\\.\\s*(Rank|Size|Send|Recv|Isend|Irecv|Bcast|Barrier|Reduce|Allreduce|Get_processor_name|Wtime)\\s*\\(");

  private static final Pattern COMMENT_OR_LITERAL =
      Pattern.compile(
          "(?s)//[^\\n]*+|/\\*.*?\\*/|\"\"\".*?\"\"\"|'\\\\?.'|\"(?:[^\"\\\\]++|\\\\.)*+\"");

  Program find(String name, boolean mpj, SourceCompiler compiler) throws IOException {
    ProgramSearch usual = searchWith.apply(Distribution.jobJars());
    boolean forMpj =
        mpj
            || (name.toLowerCase(Locale.ROOT).endsWith(".java")
                ? isMpjSource(Path.of(name))
                : usual.dialectOf(name) == Dialect.MPJ_EXPRESS);
    return (forMpj ? searchWith.apply(Distribution.mpjJars()) : usual).find(name, compiler);
  }

  static boolean isMpjSource(Path source) throws IOException {
    if (!Files.isRegularFile(source)) {
      return false;
    }
    String code = COMMENT_OR_LITERAL.matcher(SourceText.read(source)).replaceAll(" ");
    return code.contains("MPI") && MPJ_CALL.matcher(code).find();
  }
}
