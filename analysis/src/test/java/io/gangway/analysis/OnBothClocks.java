package io.gangway.analysis;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test with a shared clock, and with clocks that are offset and drift. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(SimulatedJob.Clocks.class)
@interface OnBothClocks {}
