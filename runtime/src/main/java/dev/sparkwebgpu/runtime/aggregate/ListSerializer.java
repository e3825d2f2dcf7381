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
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;

/** Turns columns of lists into Spark's buffers for them. */
final class ListSerializer implements AutoCloseable {
    private final Map<Integer, Expression> lists;
    private final BatchBuilder builder;

    /** {@code lists} has the buffer of each such column, by its number, as an expression over a row that has only the list. */
    ListSerializer(Map<Integer, Expression> lists) {
        this.lists = new TreeMap<>(lists);
        builder = new BatchBuilder(Collections.nCopies(lists.size(), Primitive.BINARY), HostMemory.allocator());
    }

    boolean hasLists() {
        return !lists.isEmpty();
    }

    /** Returns a batch that takes the place of the given one, also for closing. It throws {@link DeviceFailure} if there is no room. */
    HostBatch serialize(HostBatch batch) {
        if (!hasLists()) {
            return batch;
        }
        builder.start();
        List<Integer> numbers = List.copyOf(lists.keySet());
        HostBatch bytes;
        try {
            lists.forEach((number, buffer) -> addAll(batch, number, buffer, builder.column(numbers.indexOf(number))));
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

    private static void addAll(HostBatch batch, int number, Expression buffer, ColumnBuilder target) {
        Optional<CollectionBuffers> flat = buffer instanceof ValueCounts
                ? Optional.empty()
                : CollectionBuffers.of(
                        batch.types().get(number), batch.vectors().get(number));
        if (flat.isPresent()) {
            IntStream.range(0, batch.rows()).forEach(list -> flat.get().add(list, target));
            return;
        }
        BatchRows rows = new BatchRows(
                batch.columns(List.of(number)), List.of(buffer.children().head().dataType()));
        Expression own = buffer.freshCopyIfContainsStatefulExpression();
        for (int index = 0; index < batch.rows(); index++) {
            UnsafeRow row = rows.at(index);
            // The buffer of a collection is that very row.
            UTF8String bytes = own instanceof ValueCounts
                    ? UTF8String.fromBytes((byte[]) own.eval(row))
                    : UTF8String.fromAddress(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes());
            bytes.writeToMemory(null, target.addText(bytes.numBytes()));
        }
    }

    @Override
    public void close() {
        builder.close();
    }
}
