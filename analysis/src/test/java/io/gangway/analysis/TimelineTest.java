package io.gangway.analysis;

import static io.gangway.analysis.SimulatedJob.MS;
import static io.gangway.analysis.SimulatedJob.WORLD;
import static io.gangway.analysis.SimulatedRank.RECEIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.Gson;
import io.gangway.analysis.SimulatedJob.Clocks;
import io.gangway.analysis.SimulatedJob.Launch;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the page's timelines as a reader does, with a real browser's mouse and keys. */
class TimelineTest {
  private static final String MARKUP = "</script><img src=x onerror=\"document.title='taken'\"> é";
  private static final String FINDING = ".finding gangway-timeline";
  private static final String WHOLE = "section gangway-timeline";

  @TempDir static Path profile;
  private static Browser browser;

  @TempDir Path folder;
  private String timeline;

  @BeforeEach
  void startBrowser() throws IOException {
    if (browser == null) {
      browser = new Browser(profile);
    }
  }

  @AfterAll
  static void endBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  private Path open(String selector) throws IOException {
    Path page = folder.resolve("report.html");
    try (Explanation explanation =
            Explanation.of(folder, 1, Explanation.DEFAULT_MIN_DELAY, done -> {});
        Writer out = Files.newBufferedWriter(page)) {
      explanation.writeHtml(out);
    }
    browser.open(page);
    use(selector);
    return page;
  }

  private void use(String selector) {
    timeline = selector;
    browser.evaluate("document.querySelector('%s')?.scrollIntoView()".formatted(selector));
  }

  /** Evaluates a script in which {@code it} is the timeline. */
  private <T> T ask(String script, Class<T> type) {
    return new Gson()
        .fromJson(
            browser.evaluate(
                "(it => %s)(document.querySelector('%s'))".formatted(script, timeline)),
            type);
  }

  /** Returns the place on the screen of a time, so far below the middle of a lane's bars. */
  private double[] place(int lane, double millis, int below) {
    return ask(
        """
        [it.stage.getBoundingClientRect().left + it.picture.x(%s * 1e6),
         it.stage.getBoundingClientRect().top + it.picture.y(it.lanes[%d]) + it.picture.band / 2 + %d]
        """
            .formatted(millis, lane, below),
        double[].class);
  }

  private String tip(double[] place) {
    browser.move(place);
    return browser.text(timeline + " .tip");
  }

  private String colour(double[] place) {
    return ask(
        """
        '#' + [...it.canvas.getContext('2d').getImageData(%s - it.stage.getBoundingClientRect().left,
            %s - it.stage.getBoundingClientRect().top, 1, 1).data.slice(0, 3)]
          .map(part => part.toString(16).padStart(2, '0')).join('')
        """
            .formatted(place[0], place[1]),
        String.class);
  }

  private String colour(String name) {
    return ask("it.picture.colours." + name, String.class);
  }

  /** Returns the beginning and the length of the view, in milliseconds. */
  private double[] view() {
    return ask("[it.view.from / 1e6, (it.view.until - it.view.from) / 1e6]", double[].class);
  }

  private void click(String label) {
    browser.click(
        ask(
            """
            [[...it.querySelectorAll('button')].find(each => each.innerText === '%s')
              .getBoundingClientRect()].map(box => [box.left + 9, box.top + 9])[0]
            """
                .formatted(label),
            double[].class),
        1);
  }

  private String status() {
    return browser.text(timeline + " .status");
  }

  /** Rank 2 is paused for 400 ms, rank 0 waits for it, and rank 1 for rank 0. */
  private void pipeline() {
    SimulatedJob job = new SimulatedJob(folder, 3, Clocks.DRIFTING).steps(10);
    job.ranks().forEach(rank -> rank.file.define(5, WORLD, MARKUP));
    job.rank(2).region(MARKUP, () -> job.rank(2).collect(400 * MS));
    job.message(2, 0, 5, 100);
    job.rank(0).compute(50 * MS);
    job.message(0, 1, 7, 200);
    job.barrier().finish();
  }

  @Test
  void drawsTheDelayAndTellsWhatIsUnderThePointer() throws IOException {
    pipeline();
    open(FINDING);
    assertThat(colour(place(2, 300, 8))).isEqualTo(colour("gc"));
    assertThat(colour(place(2, 300, -13))).isEqualTo(colour("fault"));
    assertThat(colour(place(0, 300, 8))).isEqualTo(colour("wait"));
    assertThat(colour(place(0, 440, 8))).isEqualTo(colour("lane"));

    assertThat(tip(place(0, 300, 0)))
        .contains("MPI_Recv", "400 ms", SimulatedRank.site(0), "waiting for rank 2 (late-sender)")
        .contains("100 B from rank 2, tag 5 on " + MARKUP);
    assertThat(tip(place(1, 300, 0))).contains(SimulatedRank.site(1), "waiting for rank 0");
    assertThat(tip(place(0, 440, 0))).contains("Own code", "50 ms", "Before MPI_Send at demo.");
    assertThat(tip(place(2, 300, 0))).contains("G1 Old Generation", "In region “" + MARKUP);
    assertThat(tip(place(2, 300, -20))).contains("Region: " + MARKUP);

    double sent = ask("it.data.message(it.data.slowestFirst[0]).sent / 1e6", Double.class);
    double[] arrow = place(0, sent, 24);
    assertThat(colour(arrow)).isNotEqualTo(colour(place(0, sent - 10, 24)));
    assertThat(tip(arrow))
        .contains(
            "Rank 0 to rank 1", "200 B, tag 7", "Sent by MPI_Send at " + SimulatedRank.site(0))
        .contains("Received in MPI_Recv at " + SimulatedRank.site(1), "450 ms before the send");
    assertThat(browser.evaluate("document.title + document.images.length").getAsString())
        .isEqualTo("Gangway trace report0");
    assertThat(tip(new double[] {1, 1})).isEmpty();
  }

  @Test
  void zoomsAndPans() throws IOException {
    pipeline();
    open(WHOLE);
    double[] whole = view();
    assertThat(status()).endsWith("32 messages");
    assertThat(browser.text(WHOLE)).doesNotContain("too large");

    double[] pointer = place(1, 300, 0);
    browser.click(pointer, 1);
    browser.wheel(pointer, -300);
    double[] zoomed = view();
    assertThat(zoomed[1]).isLessThan(whole[1] * 0.7);
    assertThat(place(1, 300, 0))
        .as("what is pointed at stays")
        .containsExactly(pointer, within(1.0));

    browser.drag(place(1, 250, 0), place(1, 300, 0));
    assertThat(view()).containsExactly(new double[] {zoomed[0] - 50, zoomed[1]}, within(1.0));
    browser.press("ArrowRight");
    assertThat(view()[0]).isCloseTo(zoomed[0] - 50 + zoomed[1] / 5, within(1.0));
    browser.press("0");
    browser.press("-");
    assertThat(view()).containsExactly(whole, within(1e-6));

    browser.drag(place(0, 100, -40), place(0, 200, -40));
    assertThat(view()).containsExactly(new double[] {100, 100}, within(1.0));
    assertThat(status()).doesNotContain("message");
    click("Reset");

    // From the whole run down to one call of 300 ns.
    double first = ask("it.lanes[0].tracks.call.begins[0] / 1e6", Double.class);
    browser.click(place(0, first + 0.0001, 0), 2);
    assertThat(view()[1]).isLessThan(2);
    ask("it.show({from: %s * 1e6, until: %s * 1e6 + 900})".formatted(first, first), Void.class);
    browser.press("Shift");
    assertThat(tip(place(0, first + 0.00015, 0)))
        .contains("MPI_Irecv", "300 ns", "800 B from rank 2");
  }

  @Test
  void showsAHangAndTheThreadsOfARank() throws IOException {
    SimulatedJob job = new SimulatedJob(folder, 2, Clocks.SHARED).barrier();
    job.rank(0).compute(50 * MS);
    job.send(0, 1, 7, 10);
    job.rank(1).file.define(3, 2, "listener");
    job.rank(1).thread = 2;
    job.rank(1).begin(RECEIVE, 0, WORLD, 0, 8, 10);
    job.killAfter(300 * MS);
    open(WHOLE);
    assertThat(colour(place(2, 300, 8))).isEqualTo(colour("blocked"));
    assertThat(tip(place(2, 300, 0)))
        .contains("MPI_Recv, never returned", "no line for this call", "Rank 1, listener");
    double sent = ask("it.data.message(0).sent / 1e6", Double.class);
    assertThat(tip(place(0, sent, 20))).contains("Rank 0 to rank 1, never received", "tag 7");
  }

  @Test
  void findsOneRankAmongThousands() throws IOException {
    SimulatedJob job = new SimulatedJob(folder, 2100, new Launch(Clocks.SHARED, 16, 40, 0, "7"));
    job.barrier().rank(1701).collect(300 * MS);
    job.barrier().finish();
    open(WHOLE);
    assertThat(browser.text(WHOLE + " .left-out"))
        .containsPattern("holds 2,0\\d\\d of 2,100 ranks");
    click("Finding 1");
    assertThat(status()).containsPattern("ranks 169\\d–17[01]\\d");
    int lane = ask("it.lanes.findIndex(lane => lane.rank === 1701)", Integer.class);
    assertThat(tip(place(lane, 150, 0))).contains("Collector pause", "Rank 1701");
    assertThat(tip(place(lane + 1, 150, 0))).contains("MPI_Barrier", "waiting for rank 1701");
  }

  @Test
  void sumsWhatDoesNotFitAndKeepsTheDelayWhole() throws IOException {
    int hops = 450_000;
    SimulatedJob job =
        new SimulatedJob(folder, 2, new Launch(Clocks.SHARED, 2 * hops + 100, 4000, 0, ""));
    for (int hop = 0; hop < hops; hop++) {
      job.rank(hop % 2).compute(3000);
      if (hop == hops / 10) {
        job.rank(0).collect(300 * MS);
      }
      job.message(hop % 2, 1 - hop % 2, 0, 8);
    }
    job.finish();
    open(WHOLE);
    assertThat(browser.text(WHOLE + " .left-out"))
        .contains("too large", "of 900,002 calls", "of 450,000 messages", "--otf2");
    String calls = "it.lanes.flatMap(lane => [...lane.tracks.call.rows])";
    assertThat(ask(calls + ".length", Integer.class)).isBetween(450_000, 700_000);
    assertThat(
            ask(calls + ".reduce((sum, row) => sum + it.data.columns.count[row], 0)", Long.class))
        .as("every call is in a bar")
        .isEqualTo(900_002);
    assertThat(status()).endsWith("only the slowest 40 messages");
    assertThat(tip(place(0, view()[1] * 0.95, 0))).contains("2 calls, summed", "% of this stretch");

    click("Close-up");
    assertThat(status()).contains("the slowest 40 of", "zoom in for all");
    assertThat(tip(place(0, view()[0] + view()[1] / 2, 0))).startsWith("MPI_").contains("8 B");
    // The first finding is about the many small messages.
    browser.evaluate("document.querySelector('.finding + .finding').open = true");
    use(".finding + " + FINDING);
    assertThat(tip(place(1, view()[0] + view()[1] / 2, 0)))
        .contains("MPI_Recv", "300 ms", "waiting for rank 0", "8 B from rank 0");
  }

  @Test
  void saysSoIfOnlyTheLastCallsWereKept() throws IOException {
    new SimulatedJob(folder, 2, new Launch(Clocks.SHARED, 64, 400, 0, "")).steps(20).finish();
    open(WHOLE);
    assertThat(browser.text(WHOLE))
        .contains("kept only the last calls")
        .doesNotContain("too large");
  }

  @Test
  void saysSoIfThereAreNoCalls() throws IOException {
    new SimulatedJob(folder, 2, Clocks.SHARED).killAfter(50 * MS);
    open(WHOLE);
    assertThat(browser.text("main")).contains("no single calls, so there is no timeline");
  }
}
