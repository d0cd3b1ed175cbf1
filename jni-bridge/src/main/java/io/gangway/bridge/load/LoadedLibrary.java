package io.gangway.bridge.load;

import java.nio.file.Path;

/**
 * The MPI library of this process.
 *
 * @param path its file, with symbolic links resolved
 * @param abi its ABI, as told by its symbols
 * @param reason why it was chosen, as a clause that can follow "because"
 */
public record LoadedLibrary(Path path, Abi abi, String reason) {}
