package io.gangway.internal.job;

import io.gangway.ThreadLevel;
import io.gangway.bridge.LayerCalls;
import io.gangway.bridge.load.OpenMpiComponents;
import io.gangway.internal.quirks.Networks;
import io.gangway.internal.quirks.Quirk;
import io.gangway.internal.report.Notices;
import io.gangway.internal.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the thread level. Some of Open MPI's components treat {@code SERIALIZED} as if only one
 * thread called. Where a job may get one, the library runs at {@code MULTIPLE}, while the program
 * and the gate keep the level that was wanted.
 */
public final class ThreadChoice {
  private static final String SETTING = "thread.level";

  /** What to tell the user of a job that {@link #losesRdmacm}. */
  public static final String NO_RDMACM =
      "Open MPI's openib needs rdmacm on this network, and refuses it above thread level SINGLE, so"
          + " ob1 falls back to TCP or reaches no other host. Use the UCX layer (OMPI_MCA_pml=ucx),"
          + " or set GANGWAY_THREAD_LEVEL=single, which gives up the progress engine.";

  private final ThreadLevel wanted = Settings.choice(SETTING, ThreadLevel.SERIALIZED);
  private final boolean explicit = Settings.text(SETTING) != null;

  /** The component that the level of the running library is too low for. */
  private @Nullable String unsafe;

  /** The level to ask the library for. */
  public ThreadLevel toAsk(@Nullable Networks networks) {
    // On a UCX without threads, Open MPI would answer MULTIPLE by giving up that layer.
    boolean raise =
        wanted == ThreadLevel.SERIALIZED
            && networks != null
            && networks.needsMultiple()
            && OpenMpiComponents.ucxTakesThreads();
    return raise ? ThreadLevel.MULTIPLE : wanted;
  }

  /** The program's level, before the library has had its say. */
  public ThreadLevel wanted() {
    return wanted;
  }

  /** Whether the level keeps openib from connecting. */
  public boolean losesRdmacm(Networks networks) {
    return wanted != ThreadLevel.SINGLE && networks.needsRdmacm();
  }

  /** The program's level, now that the library runs and has chosen its messaging layer. */
  ThreadLevel settle(ThreadLevel granted, @Nullable Networks networks) {
    ThreadLevel level = granted.compareTo(wanted) < 0 ? granted : wanted;
    if (granted == ThreadLevel.SERIALIZED && level == granted && networks != null) {
      boolean ucx = Quirk.UCX_IS_MADE_FOR_ONE_THREAD.applies() && LayerCalls.usesUcx();
      unsafe = ucx ? "pml/ucx" : networks.oneThreadHelper();
    }
    return unsafe == null || insists() ? level : ThreadLevel.FUNNELED;
  }

  private boolean insists() {
    return explicit && wanted == ThreadLevel.SERIALIZED;
  }

  /** Prints what the user must know about the level that {@link #settle} returned. */
  void explain(ThreadLevel level, @Nullable Networks networks) {
    String effect =
        level.compareTo(ThreadLevel.SERIALIZED) < 0
            ? "Only the initialising thread may call MPI, and no progress engine runs:"
                + " messages move during waits and Progress.step()."
            : "A blocking collective keeps this rank's other threads out of MPI.";
    if (unsafe != null) {
      Notices.print(
          "Open MPI made its component "
              + unsafe
              + " for one thread. "
              + (insists() ? "Thread level SERIALIZED, which was asked for, is not safe." : effect)
              + " To use threads, start MPI at MULTIPLE (GANGWAY_THREAD_LEVEL=multiple) on a UCX"
              + " built with --enable-mt, or leave that component out.");
    } else if (level != wanted) {
      String asked = "asked for thread level " + wanted;
      Notices.print(asked + ", but the MPI library grants only " + level + ". " + effect);
    }
    if (networks != null && losesRdmacm(networks) && LayerCalls.usesOb1()) {
      Notices.print(NO_RDMACM);
    }
  }
}
