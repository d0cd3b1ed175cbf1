package io.gangway.compat;

import io.gangway.compat.support.CCompiler;
import io.gangway.junit.JobBuilder;
import io.gangway.junit.MpiLauncher;
import java.nio.file.Path;

/** Makes a process that finds no MPI, on a machine that has one. */
final class NoMpi {
  private NoMpi() {}

  /** Empties the search paths, and audits the dynamic linker so that it finds no libmpi. */
  static JobBuilder job(Path emptyFolder) {
    MpiLauncher launcher = MpiLauncher.all().get(0);
    return launcher
        .job()
        .withoutLauncher()
        .environment("GANGWAY_LIBMPI", "")
        .environment("PATH", emptyFolder.toString())
        .environment("LD_LIBRARY_PATH", emptyFolder.toString())
        .environment(
            "LD_AUDIT",
            CCompiler.sharedLibrary(launcher, "/c/hide_mpi.c", "-Wl,--as-needed").toString());
  }
}
