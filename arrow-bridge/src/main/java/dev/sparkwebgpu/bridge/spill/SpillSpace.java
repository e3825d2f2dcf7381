package dev.sparkwebgpu.bridge.spill;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;

/** Where batches go when there are too many to hold. */
public interface SpillSpace {
    /** The name of a file that does not exist yet. */
    Path newFile();

    OutputStream create(Path file) throws IOException;

    InputStream open(Path file) throws IOException;

    void spilled(long bytes);

    /** Returns a new heap reservation, for batches that are kept in memory instead of spilled. */
    HeapHold newHold();
}
