package io.gangway.bridge.load;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A launcher and the libraries that were installed with it.
 *
 * @param launcher the command; its links are not resolved, as launchers act on their own name
 * @param abi the launcher's family, which is never {@link Abi#STANDARD}
 * @param library the library that its ranks load by default, if its prefix holds one
 * @param standardAbiLibrary the same MPI built for the standard ABI, if its prefix holds that too
 */
public record Installation(
    Path launcher, Abi abi, Optional<Path> library, Optional<Path> standardAbiLibrary) {}
