package io.gangway.cli.tune.rules;

import io.gangway.cli.tune.probe.Collective;
import io.gangway.cli.tune.probe.Form;
import java.io.IOException;
import java.util.List;

/** How one library is told which algorithm to use for which size, on one number of ranks. */
public interface Dialect {
  /** Returns the site's dialect, or throws if its library takes no rules. */
  static Dialect of(Site site) throws IOException {
    if (site.library().startsWith("Open MPI")) {
      return new OpenMpiDialect(site);
    }
    return site.library().startsWith("Intel") ? new IntelDialect() : MpichDialect.read(site);
  }

  /** Returns what the library offers, likeliest first, since a short budget ends the list early. */
  List<Algorithm> algorithms(Collective collective);

  /** Tells whether rules change calls of this form. If not, such calls keep the default. */
  boolean reaches(Collective collective, Form form);

  /**
   * Tells whether a collective with rules keeps its default at other sizes and numbers of ranks. If
   * not, its rules stretch over all of them.
   */
  default boolean keepsDefault() {
    return true;
  }

  /** Returns the settings for rules that do not overlap. */
  RuleSet translate(List<Rule> rules);
}
