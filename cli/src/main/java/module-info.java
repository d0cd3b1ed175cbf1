/** The gangway command. It exports nothing: its interface is the command line. */
@SuppressWarnings("requires-automatic")
module io.gangway.cli {
  requires static org.jspecify;
  requires static jdk.compiler;
  requires com.google.gson;
  requires commons.math3;
  requires info.picocli;
  requires io.gangway;
  requires io.gangway.analysis;
  requires io.gangway.bridge;
  requires jdk.management;
  requires me.tongfei.progressbar;

  opens io.gangway.cli to
      com.google.gson,
      info.picocli;
  opens io.gangway.cli.check to
      com.google.gson,
      info.picocli;
  opens io.gangway.cli.run to
      info.picocli;
  opens io.gangway.cli.tune to
      com.google.gson,
      info.picocli;
  opens io.gangway.cli.tune.collectives to
      com.google.gson;
  opens io.gangway.cli.tune.result to
      com.google.gson;
  opens io.gangway.cli.vars to
      com.google.gson,
      info.picocli;
  opens io.gangway.cli.doctor to
      com.google.gson,
      info.picocli;
  opens io.gangway.cli.explain to
      info.picocli;
}
