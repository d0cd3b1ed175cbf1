package io.gangway.analysis.report;

import com.google.gson.stream.JsonWriter;
import io.gangway.analysis.profile.Comparison;
import io.gangway.analysis.profile.Profile;
import java.io.IOException;
import java.util.List;

/** The profile, and what changed since another run, as JSON. */
final class ProfileJson {
  private final JsonWriter json;

  /** The most rows of any one table. */
  private final int rows;

  ProfileJson(JsonWriter json, int rows) {
    this.rows = rows;
    this.json = json;
  }

  void write(Profile profile) throws IOException {
    json.beginObject();
    figures(profile);
    json.name("complete").value(profile.complete());
    seconds("estimatedWaitSeconds", profile.sum(Profile.Share::estimated));
    json.name("meanings").beginObject();
    for (Efficiency figure : Efficiency.values()) {
      json.name(figure.key).value(figure.meaning);
    }
    json.endObject().name("ranks").beginArray();
    for (Profile.Share share : profile.extremes(rows)) {
      json.beginObject().name("rank").value(share.rank());
      seconds("seconds", share.whole());
      seconds("computeSeconds", share.computing());
      seconds("waitSeconds", share.waiting());
      seconds("transferSeconds", share.transferring());
      seconds("gcSeconds", share.collecting());
      json.endObject();
    }
    json.endArray().name("sites").beginArray();
    for (Profile.Site site : first(profile.sites())) {
      json.beginObject().name("function").value(site.function());
      site(site.site());
      json.name("calls").value(site.calls()).name("bytes").value(site.bytes());
      seconds("seconds", site.nanos());
      seconds("waitSeconds", site.waiting());
      json.name("inferredCalls").value(site.inferred()).name("doubtful").value(site.doubtful());
      json.endObject();
    }
    json.endArray().name("regions").beginArray();
    for (Profile.Region region : first(profile.regions())) {
      json.beginObject().name("name").value(region.name()).name("calls").value(region.calls());
      seconds("seconds", region.nanos());
      seconds("mpiSeconds", region.inside());
      json.endObject();
    }
    json.endArray().endObject();
  }

  void write(Comparison comparison) throws IOException {
    json.beginObject().name("summary").value(ProfileText.verdict(comparison));
    json.name("before").beginObject();
    figures(comparison.before());
    json.endObject().name("after").beginObject();
    figures(comparison.after());
    json.endObject();
    changes("findings", "kind", comparison.findings());
    changes("sites", "function", comparison.sites());
    changes("regions", "name", comparison.regions());
    json.endObject();
  }

  private void figures(Profile profile) throws IOException {
    seconds("seconds", profile.length());
    json.name("mpiShare").value(profile.mpiShare());
    for (Efficiency figure : Efficiency.values()) {
      json.name(figure.key).value(figure.of(profile));
    }
  }

  private void changes(String list, String name, List<Comparison.Change> changes)
      throws IOException {
    json.name(list).beginArray();
    for (Comparison.Change change : first(changes)) {
      json.beginObject().name(name).value(change.after().name());
      amount("before", change.before(), list.equals("sites"));
      amount("after", change.after(), list.equals("sites"));
      json.endObject();
    }
    json.endArray();
  }

  private void amount(String name, Comparison.Amount amount, boolean placed) throws IOException {
    json.name(name);
    if (amount.calls() == 0) {
      json.nullValue();
      return;
    }
    json.beginObject().name("count").value(amount.calls());
    seconds("seconds", amount.nanos());
    if (placed) {
      site(amount.site());
      json.name("bytes").value(amount.bytes());
    }
    json.endObject();
  }

  private <T> List<T> first(List<T> all) {
    return all.subList(0, Math.min(rows, all.size()));
  }

  private void site(String site) throws IOException {
    json.name("site").value(site.isEmpty() ? null : site);
  }

  private void seconds(String name, long nanos) throws IOException {
    json.name(name).value(nanos / 1e9);
  }
}
