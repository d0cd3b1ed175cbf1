package io.gangway.analysis.report;

import io.gangway.analysis.profile.Profile;

/** The POP metrics of a run, each with its name in JSON and its meaning for people. */
enum Efficiency {
  LOAD_BALANCE(
      "loadBalance",
      "Load balance",
      "The ranks' mean time outside MPI, divided by the largest. It is low if some ranks have more work than others over the whole run."),
  COMMUNICATION(
      "communicationEfficiency",
      "Communication efficiency",
      "The part of the run that the busiest rank spent outside MPI. It is low if even that rank transfers data or waits its turn."),
  PARALLEL(
      "parallelEfficiency",
      "Parallel efficiency",
      "The product of the two: the part of all the ranks' time that went to the program's own work.");

  final String key;
  final String title;
  final String meaning;

  Efficiency(String key, String title, String meaning) {
    this.key = key;
    this.title = title;
    this.meaning = meaning;
  }

  double of(Profile profile) {
    return switch (this) {
      case LOAD_BALANCE -> profile.loadBalance();
      case COMMUNICATION -> profile.communicationEfficiency();
      case PARALLEL -> profile.parallelEfficiency();
    };
  }
}
