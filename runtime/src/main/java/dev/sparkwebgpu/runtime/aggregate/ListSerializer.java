package dev.sparkwebgpu.runtime.aggregate;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.device.DoesNotFitException;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.env.HostMemory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/** Turns columns of lists into Spark's buffers for them, which are the bytes of rows that hold only the list. */
final class ListSerializer implements AutoCloseable {
    private final Map<Integer, DataType> lists;
    private final BatchBuilder builder;

    /** {@code lists} has the type of each such column, by its number. */
    ListSerializer(Map<Integer, DataType> lists) {
        this.lists = new TreeMap<>(lists);
        builder = new BatchBuilder(Collections.nCopies(lists.size(), Primitive.BINARY), HostMemory.allocator());
    }

    /** Returns a batch that takes the place of the given one, also for closing. It throws {@link DeviceFailure} if there is no room. */
    HostBatch serialize(HostBatch batch) {
        if (lists.isEmpty()) {
            return batch;
        }
        builder.start();
        List<Integer> numbers = List.copyOf(lists.keySet());
        HostBatch bytes;
        try {
            lists.forEach((number, type) -> addAll(batch, number, type, builder.column(numbers.indexOf(number))));
            bytes = builder.build(batch.rows());
        } catch (DoesNotFitException noRoom) {
            throw new DeviceFailure(noRoom);
        }
        List<ColumnType> types = new ArrayList<>(batch.types());
        List<FieldVector> vectors = new ArrayList<>(batch.vectors());
        for (int index = 0; index < numbers.size(); index++) {
            types.set(numbers.get(index), Primitive.BINARY);
            vectors.set(numbers.get(index), bytes.vectors().get(index)).close();
        }
        return new HostBatch(types, vectors, batch.rows());
    }

    private static void addAll(HostBatch batch, int number, DataType type, ColumnBuilder target) {
        BatchRows rows = new BatchRows(
                new HostBatch(
                        List.of(batch.types().get(number)),
                        List.of(batch.vectors().get(number)),
                        batch.rows()),
                List.of(type));
        for (int index = 0; index < batch.rows(); index++) {
            UnsafeRow row = rows.at(index);
            row.writeToMemory(null, target.addText(row.getSizeInBytes()));
        }
    }

    @Override
    public void close() {
        builder.close();
    }
}
