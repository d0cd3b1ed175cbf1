package io.gangway.compat.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A Markdown page of the manual, from which tests take their programs and messages. */
public record Page(Path file, String text) {
  /** The root of the checkout. */
  public static final Path ROOT = Path.of(System.getProperty("gangway.test.root"));

  private static final Pattern FENCE = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");

  /** What stands between two fences, with the language that the first names. */
  public record Block(String language, String text) {}

  /** Reads a page, whose path counts from the root of the checkout. */
  public static Page of(String path) {
    Path file = ROOT.resolve(path);
    try {
      return new Page(file, Files.readString(file).replace("\r\n", "\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns all blocks, in order. */
  public List<Block> blocks() {
    return FENCE.matcher(text).results().map(m -> new Block(m.group(1), m.group(2))).toList();
  }

  /** Returns the text of each block in one language. */
  public List<String> blocks(String language) {
    return blocks().stream().filter(b -> b.language().equals(language)).map(Block::text).toList();
  }

  /** Returns the page without its blocks. */
  public String prose() {
    return FENCE.matcher(text).replaceAll("");
  }

  /** Returns the block that declares the class of a source file, such as {@code Hello.java}. */
  public String program(String fileName) {
    String declaration = "class " + fileName.replace(".java", " {");
    return blocks("java").stream()
        .filter(source -> source.contains(declaration))
        .findFirst()
        .orElseThrow(() -> new AssertionError(file + " has no " + fileName));
  }

  /** Saves that block in a folder. */
  public void save(String fileName, Path folder) throws IOException {
    Files.writeString(folder.resolve(fileName), program(fileName));
  }
}
