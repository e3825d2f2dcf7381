package dev.sparkwebgpu.bridge.spill;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.sparkwebgpu.bridge.PackedBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Batches on disk. All batches are added first, and can then be read any number of times. */
public final class SpillFile implements Iterable<PackedBatch>, AutoCloseable {
    private final SpillSpace space;
    private final Path file;
    private @Nullable Output output;
    private @Nullable Input input;
    private int batches;

    public SpillFile(SpillSpace space) {
        this.space = space;
        file = space.newFile();
    }

    public void add(PackedBatch batch) {
        try {
            output = output == null ? new Output(space.create(file)) : output;
            batch.write(output);
        } catch (IOException | KryoException failure) {
            throw cannotSpill(failure);
        }
        batches++;
        space.spilled(batch.bytes());
    }

    /** Starts reading from the first batch, and invalidates any earlier iterator. */
    @Override
    public Iterator<PackedBatch> iterator() {
        closeStreams();
        if (batches == 0) {
            return Collections.emptyIterator();
        }
        try {
            Input opened = new Input(space.open(file));
            input = opened;
            return Stream.generate(() -> PackedBatch.read(opened))
                    .limit(batches)
                    .iterator();
        } catch (IOException failure) {
            throw new UncheckedIOException("Cannot read the spill " + file, failure);
        }
    }

    /** Closes the open streams. The next {@link #iterator} reopens the file. */
    public void closeStreams() {
        try (Output ignored = output;
                Input alsoIgnored = input) {
            output = null;
            input = null;
        } catch (KryoException failure) {
            throw cannotSpill(failure);
        }
    }

    private UncheckedIOException cannotSpill(Exception failure) {
        return new UncheckedIOException(
                "Cannot spill to " + file + " (see spark.local.dir): " + failure.getMessage(),
                new IOException(failure));
    }

    @Override
    public void close() {
        try {
            closeStreams();
        } catch (UncheckedIOException unwanted) {
            // Ignore a failed flush, as on a full disk. The data is no longer needed, and the task's other files must
            // be deleted too.
        } finally {
            file.toFile().delete();
        }
    }
}
