package io.gangway.examples;

import io.gangway.Communicator;
import io.gangway.Mpi;
import io.gangway.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Counts the words of a text file. Each rank counts those of its own lines, and then hands each
 * word's count to the one rank that is in charge of that word.
 *
 * <pre>{@code mpirun -n 4 java -cp ... io.gangway.examples.WordCount TEXT COUNTS}</pre>
 */
public final class WordCount {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}]+");

  private WordCount() {}

  /** Takes the file to read, and the one to write. */
  public static void main(String[] args) {
    if (args.length != 2) {
      System.err.println("Usage: WordCount TEXT COUNTS");
      System.exit(2);
    }
    Mpi.run(mpi -> count(mpi.world(), Path.of(args[0]), Path.of(args[1])));
  }

  static void count(Communicator world, Path text, Path counts) {
    List<Map<String, Long>> byOwner = new ArrayList<>();
    for (int rank = 0; rank < world.size(); rank++) {
      byOwner.add(new HashMap<>());
    }
    try (Stream<String> lines = TextFiles.lines(world, text)) {
      lines
          .flatMap(line -> WORD.matcher(line.toLowerCase(Locale.ROOT)).results())
          .map(MatchResult::group)
          .forEach(
              word ->
                  byOwner
                      .get(Math.floorMod(word.hashCode(), world.size()))
                      .merge(word, 1L, Long::sum));
    }

    Map<String, Long> mine = new TreeMap<>();
    for (Map<String, Long> part : world.allToAllObjects(byOwner)) {
      part.forEach((word, count) -> mine.merge(word, count, Long::sum));
    }
    TextFiles.write(
        world, counts, mine.entrySet().stream().map(each -> each.getKey() + " " + each.getValue()));
  }
}
