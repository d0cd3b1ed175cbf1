package io.gangway.cli;

import com.google.gson.GsonBuilder;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The {@code --json} option, as a picocli mixin. */
public final class JsonOption {
  @Option(names = "--json", description = "Print JSON instead of text.")
  private boolean enabled;

  /** Tells whether the user asked for JSON. */
  public boolean enabled() {
    return enabled;
  }

  /** Prints a record, map or Gson tree as one JSON document. Null members are left out. */
  public void print(PrintWriter out, Object document) {
    out.println(
        new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(document));
    out.flush();
  }
}
