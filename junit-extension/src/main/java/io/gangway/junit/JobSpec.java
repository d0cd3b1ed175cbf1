package io.gangway.junit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** Everything that tests must agree on to share a job. */
record JobSpec(
    MpiLauncher launcher, int ranks, List<String> jvmArgs, Map<String, String> environment) {

  static JobSpec of(MpiLauncher launcher, int ranks, MpiTest test) {
    Map<String, String> environment = new HashMap<>();
    if (test.tcp() && launcher.canLaunch()) {
      environment.putAll(VendorSettings.tcp(launcher));
    }
    for (String entry : test.environment()) {
      int equals = entry.indexOf('=');
      if (equals < 1) {
        throw new ExtensionConfigurationException(
            "@MpiTest(environment) needs NAME=value, but has \"" + entry + "\"");
      }
      environment.put(entry.substring(0, equals).strip(), entry.substring(equals + 1));
    }
    List<String> jvmArgs = new ArrayList<>(List.of(test.jvmArgs()));
    if (test.verify()) {
      jvmArgs.addAll(List.of("-Dgangway.verify=on", "-D" + RankMain.ONE_TEST + "=true"));
    }
    return new JobSpec(launcher, ranks, List.copyOf(jvmArgs), Map.copyOf(environment));
  }

  /** Tells whether the job ends with its first test, and counts as part of it. */
  boolean isForOneTest() {
    return jvmArgs.contains("-D" + RankMain.ONE_TEST + "=true");
  }

  JobSpec onUcx() {
    Map<String, String> merged = new HashMap<>(VendorSettings.UCX);
    merged.putAll(environment);
    return new JobSpec(launcher, ranks, jvmArgs, Map.copyOf(merged));
  }

  /** Tells whether this is a job with default settings, which later tests are likely to want. */
  boolean isPlain() {
    return jvmArgs.isEmpty() && (environment.isEmpty() || environment.equals(VendorSettings.UCX));
  }

  boolean checksJni() {
    return jvmArgs.contains("-Xcheck:jni") || Settings.jvmArgs().contains("-Xcheck:jni");
  }

  String name() {
    String layer = "ucx".equals(environment.get("OMPI_MCA_pml")) ? " on UCX" : "";
    return launcher.name() + layer + ", " + ranks + (ranks == 1 ? " rank" : " ranks");
  }
}
