package io.gangway.compat.hard;

import io.gangway.Communicator;
import io.gangway.Data;
import io.gangway.bridge.JobCalls;
import io.gangway.bridge.MemoryCalls;
import io.gangway.junit.MpiTest;

/**
 * Makes the shim misbehave, so that {@code scripts/sanitize} can see that faults are reported.
 * Surefire leaves a class of this name out of ordinary runs.
 */
class SanitizerCanary {
  /** The shim's own code next reads the gate's words at an odd address, in freed memory. */
  @MpiTest(ranks = 2, timeoutSeconds = 20)
  void movesTheGateToBadMemory(Communicator world) {
    long memory = MemoryCalls.allocate(256);
    MemoryCalls.free(memory);
    JobCalls.shareGate(memory + 1);
    world.receive(Data.of(new int[1]), 0, 0);
  }
}
