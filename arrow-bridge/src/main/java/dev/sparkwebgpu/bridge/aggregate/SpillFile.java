package dev.sparkwebgpu.bridge.aggregate;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Batches of states on disk. They are all added first, and can then be read any number of times. */
final class SpillFile implements Iterable<PackedStates>, AutoCloseable {
    private final SpillSpace space;
    private final Path file;
    private @Nullable Output output;
    private @Nullable Input input;
    private int batches;

    SpillFile(SpillSpace space) {
        this.space = space;
        file = space.newFile();
    }

    void add(PackedStates states) {
        try {
            output = output == null ? new Output(space.create(file)) : output;
        } catch (IOException failure) {
            throw new UncheckedIOException("Cannot spill to " + file, failure);
        }
        output.writeInt(states.rows());
        output.writeInt(states.columns().size());
        for (byte[] column : states.columns()) {
            output.writeInt(column.length);
            output.writeBytes(column);
        }
        batches++;
        space.spilled(states.bytes());
    }

    /** It ends any earlier iterator. */
    @Override
    public Iterator<PackedStates> iterator() {
        closeStreams();
        if (batches == 0) {
            return Collections.emptyIterator();
        }
        try {
            Input opened = new Input(space.open(file));
            input = opened;
            return Stream.generate(() -> read(opened)).limit(batches).iterator();
        } catch (IOException failure) {
            throw new UncheckedIOException("Cannot read the spill " + file, failure);
        }
    }

    private static PackedStates read(Input input) {
        int rows = input.readInt();
        int columns = input.readInt();
        return new PackedStates(
                rows,
                Stream.generate(() -> input.readBytes(input.readInt()))
                        .limit(columns)
                        .toList());
    }

    private void closeStreams() {
        try (Output ignored = output;
                Input alsoIgnored = input) {
            output = null;
            input = null;
        }
    }

    @Override
    public void close() {
        try {
            closeStreams();
        } finally {
            file.toFile().delete();
        }
    }
}
