package io.gangway.internal.job;

import io.gangway.ProgressMode;
import io.gangway.ThreadLevel;
import io.gangway.internal.communicators.CommHandle;

/** What start-up has made. */
public record RunningJob(
    CommHandle world,
    CommHandle self,
    ThreadLevel threadLevel,
    ProgressMode progress,
    Shutdown shutdown) {}
