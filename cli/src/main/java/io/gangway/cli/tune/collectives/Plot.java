package io.gangway.cli.tune.collectives;

import io.gangway.cli.tune.collectives.CollectiveReport.Size;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** One collective's time against size, before and after, on logarithmic axes. */
final class Plot {
  private static final int LEFT = 60;
  private static final int RIGHT = 390;
  private static final int TOP = 35;
  private static final int BOTTOM = 235;
  private static final int MOST_LABELS = 6;

  private final List<Size> sizes;
  private final int lowestPower;
  private final int highestPower;
  private final StringBuilder svg = new StringBuilder();

  private Plot(List<Size> sizes) {
    this.sizes = sizes;
    DoubleSummaryStatistics powers =
        sizes.stream()
            .flatMapToDouble(size -> DoubleStream.of(size.defaultSeconds(), size.tunedSeconds()))
            .map(Math::log10)
            .summaryStatistics();
    lowestPower = (int) Math.floor(powers.getMin());
    highestPower = (int) Math.floor(powers.getMax()) + 1;
  }

  /** Returns a page that needs no other file, with a plot for each collective. */
  static String page(CollectiveReport report) {
    StringBuilder plots = new StringBuilder();
    for (String name : report.sizes().stream().map(Size::collective).distinct().toList()) {
      List<Size> own = report.sizes().stream().filter(s -> s.collective().equals(name)).toList();
      plots.append(new Plot(own).draw(name));
    }
    return """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width">
      <title>Tuned collectives</title>
      <style>
      body { font: 15px sans-serif; margin: 1.5em; color: #222; background: #fff }
      svg { width: 420px; max-width: 100%%; font-size: 11px }
      line { stroke: #ddd }
      polyline { fill: none; stroke-width: 2 }
      .default { color: #b35900; fill: #b35900; stroke: #b35900 }
      .default polyline { stroke-dasharray: 5 4 }
      .tuned { color: #0b62b8; fill: #0b62b8; stroke: #0b62b8 }
      </style>
      <h1>%s, %s ranks</h1>
      <p>The time of a call against its size: <b class="default">- - - default</b>,
      <b class="tuned">&#8212; tuned</b>. The two are the same where the default stays.
      Point at a dot for its figures.</p>
      %s</html>
      """
        .formatted(escape(report.library()), report.ranks(), plots);
  }

  private String draw(String name) {
    add("<svg viewBox='0 0 420 270' role='img' aria-label='%s'>", name);
    add("<text x='%d' y='20' font-size='15' font-weight='bold'>%s</text>", LEFT, name);
    for (int power = lowestPower; power <= highestPower; power++) {
      double seconds = Double.parseDouble("1e" + power);
      double y = y(seconds);
      add("<line x1='%d' x2='%d' y1='%.1f' y2='%.1f'/>", LEFT, RIGHT, y, y);
      add(
          "<text x='%d' y='%.1f' text-anchor='end'>%s</text>",
          LEFT - 8, y + 4, Units.time(seconds));
    }
    double free = 0;
    for (Size size : sizes) {
      if (size.bytes() > 0 && x(size) >= free) {
        String label = Units.size(size.bytes());
        add("<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", x(size), BOTTOM + 18, label);
        free = x(size) + (double) (RIGHT - LEFT) / MOST_LABELS;
      }
    }
    curve("default", 4, Size::defaultSeconds);
    curve("tuned", 3, Size::tunedSeconds);
    return svg + "</svg>\n";
  }

  private void curve(String kind, int radius, ToDoubleFunction<Size> seconds) {
    add("<g class='%s'><polyline points='", kind);
    sizes.forEach(size -> add("%.1f,%.1f", x(size), y(seconds.applyAsDouble(size))));
    add("'/>");
    for (Size size : sizes) {
      add(
          "<circle cx='%.1f' cy='%.1f' r='%d'><title>%s: %s, then %s by %s</title></circle>",
          x(size),
          y(seconds.applyAsDouble(size)),
          radius,
          Units.size(size.bytes()),
          Units.time(size.defaultSeconds()),
          Units.time(size.tunedSeconds()),
          escape(size.algorithm() == null ? "default" : size.algorithm()));
    }
    add("</g>");
  }

  private double x(Size size) {
    double first = sizes.get(0).bytes();
    double last = sizes.get(sizes.size() - 1).bytes();
    double share =
        sizes.size() == 1 ? 0.5 : Math.log(size.bytes() / first) / Math.log(last / first);
    return LEFT + share * (RIGHT - LEFT);
  }

  private double y(double seconds) {
    return BOTTOM
        - (Math.log10(seconds) - lowestPower) / (highestPower - lowestPower) * (BOTTOM - TOP);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's jar is no dependency.
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }
}
