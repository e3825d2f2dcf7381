package dev.sparkwebgpu.bridge.aggregate;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.KryoColumn;
import java.util.List;
import java.util.stream.IntStream;

/** A batch of states on the heap, as a {@link KryoColumn} each. No key is in it twice. */
record PackedStates(int rows, List<byte[]> columns) {
    /** Packs the first columns of a batch. */
    static PackedStates of(HostBatch batch, int columns) {
        return new PackedStates(
                batch.rows(),
                IntStream.range(0, columns)
                        .mapToObj(column -> KryoColumn.write(
                                batch.types().get(column), batch.vectors().get(column)))
                        .toList());
    }

    /** Returns some states as one batch, which the caller closes. */
    static HostBatch unpack(List<PackedStates> all, BatchBuilder builder) {
        builder.start();
        for (PackedStates states : all) {
            for (int column = 0; column < states.columns.size(); column++) {
                KryoColumn.append(states.columns.get(column), builder.column(column));
            }
        }
        return builder.build(all.stream().mapToInt(PackedStates::rows).sum());
    }

    long bytes() {
        return columns.stream().mapToLong(column -> column.length).sum();
    }
}
