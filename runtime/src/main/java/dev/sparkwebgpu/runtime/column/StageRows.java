package dev.sparkwebgpu.runtime.column;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.types.DataType;

/** The rows of a stage's batch that the next stage has not yet taken. That stage can share their memory instead of gathering them. */
record StageRows(List<FieldVector> vectors, int first, int end) {
    // Smaller pieces are gathered, so that the device gets few batches.
    private static final long FEWEST_BYTES = 4 << 20;

    /** How many of the rows to share within these bounds, or 0 if they are too few. */
    int worthSharing(int mostRows, long mostBytes) {
        double bytesPerRow = vectors.stream()
                .mapToDouble(vector -> (double) vector.getBufferSize() / vector.getValueCount())
                .sum();
        int rows = (int) Math.min(Math.min(end - first, mostRows), mostBytes / bytesPerRow);
        return rows * bytesPerRow >= FEWEST_BYTES ? rows : 0;
    }

    /** Returns the first rows as a batch that the caller closes. Only a column that needs another layout is copied. */
    HostBatch share(int rows, List<DataType> types, List<ColumnType> carriers) {
        List<Integer> same = IntStream.range(0, vectors.size())
                .filter(column -> HostBatch.isOfType(vectors.get(column), carriers.get(column)))
                .boxed()
                .toList();
        List<Integer> others = IntStream.range(0, vectors.size())
                .filter(column -> !same.contains(column))
                .boxed()
                .toList();
        HostBatch copied = copy(others, rows, types, carriers);
        try {
            Iterator<FieldVector> shared = new HostBatch(carriers, vectors, end)
                    .columns(same)
                    .slice(first, rows, HostMemory.allocator())
                    .vectors()
                    .iterator();
            Iterator<FieldVector> copies = copied.vectors().iterator();
            List<FieldVector> all = new ArrayList<>();
            for (int column = 0; column < vectors.size(); column++) {
                all.add(others.contains(column) ? copies.next() : shared.next());
            }
            return new HostBatch(carriers, all, rows);
        } catch (RuntimeException failure) {
            copied.close();
            throw failure;
        }
    }

    private HostBatch copy(List<Integer> columns, int rows, List<DataType> types, List<ColumnType> carriers) {
        try (BatchBuilder builder =
                new BatchBuilder(columns.stream().map(carriers::get).toList(), HostMemory.allocator())) {
            builder.start();
            VectorAppender appender = new VectorAppender();
            for (int index = 0; index < columns.size(); index++) {
                int column = columns.get(index);
                appender.addRange(
                        new ResultVector(vectors.get(column), types.get(column)), first, rows, builder.column(index));
            }
            return builder.build(rows);
        }
    }
}
