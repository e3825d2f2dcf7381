package dev.sparkwebgpu.runtime.python;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.bridge.BatchBuilder;
import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.ColumnBuilder;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.RowWidths;
import dev.sparkwebgpu.bridge.spill.BatchQueue;
import dev.sparkwebgpu.bridge.spill.BatchStore;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.spark.PythonVersions;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.task.Operator;
import dev.sparkwebgpu.runtime.task.Output;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stage that ends in pandas or Arrow UDFs. The device computes their arguments, and Python gets those as Arrow
 * batches. The other columns wait in a queue for the results. A replay happens before Python, so no function sees a row twice.
 */
public final class PythonUdfOperator implements Operator {
    /**
     * A stage that ends in UDFs.
     *
     * @param select gives the columns that pass around the UDFs, and then the arguments that are computed
     * @param types the types of all those columns
     * @param arguments the numbers of the columns that go to Python
     * @param batchRows with {@code batchBytes}, Spark's bounds on one batch of arguments
     */
    public record Factory(
            Operator.Factory select,
            List<DataType> types,
            int passingColumns,
            List<Integer> arguments,
            int batchRows,
            long batchBytes,
            PythonWorker worker)
            implements Operator.Factory {
        @Override
        public Operator open(StageTask task) {
            return new PythonUdfOperator(this, task);
        }
    }

    private final int passingColumns;
    private final List<DataType> resultTypes;
    private final List<DataType> expected;
    private final BatchQueue queue;

    private final BatchBuilder builder;
    private final Supplier<Iterator<ColumnarBatch>> call;
    private @Nullable Iterator<ColumnarBatch> results;
    // An iterator UDF may give batches of any size, so each side has a position of its own.
    private ColumnarBatch result = new ColumnarBatch(new ColumnVector[0]);
    private int resultRow;
    private @Nullable HostBatch passing;
    private int passingRow;
    private @Nullable HostBatch output;

    private PythonUdfOperator(Factory stage, StageTask task) {
        List<DataType> types = task.work().outputTypes();
        passingColumns = stage.passingColumns();
        resultTypes = types.subList(passingColumns, types.size());
        expected = resultTypes.stream().map(PythonUdfOperator::inArrow).toList();
        Operator input = stage.select().open(task);
        task.atEnd(input::close);
        queue = new BatchQueue(
                new BatchStore.Room(task.spills(), HostMemory.heapBytes()),
                SparkTypes.carriers(types.subList(0, passingColumns)),
                HostMemory.allocator());
        task.atEnd(queue::close);
        ArgumentBatches arguments = new ArgumentBatches(stage, input, queue);
        task.atEnd(arguments::close);

        builder = new BatchBuilder(SparkTypes.carriers(types), HostMemory.allocator());
        call = () -> stage.worker().call(arguments::next, task.work().pythonMetrics());
    }

    @Override
    public @Nullable Output next() {
        closeOutput();
        if (!fetchResult()) {
            return null;
        }
        HostBatch passed = fetchPassing();
        List<FieldVector> vectors = IntStream.range(0, result.numCols())
                .mapToObj(column -> (FieldVector) ((ArrowColumnVector) result.column(column)).getValueVector())
                .toList();
        int count = RowWidths.rowsWithin(
                vectors,
                resultRow,
                Math.min(passed.rows() - passingRow, result.numRows() - resultRow),
                HostMemory.batchBytes());
        builder.start();
        for (int column = 0; column < passingColumns; column++) {
            builder.column(column).addRange(passed.vectors().get(column), passingRow, count);
        }
        for (int column = 0; column < resultTypes.size(); column++) {
            addResult(column, vectors.get(column), count);
        }
        passingRow += count;
        resultRow += count;
        output = builder.build(count);
        return new Output.Columns(output);
    }

    private boolean fetchResult() {
        results = results == null ? call.get() : results;
        while (resultRow == result.numRows()) {
            if (!results.hasNext()) {
                return false;
            }
            result = results.next();
            resultRow = 0;
            checkTypes();
        }
        return true;
    }

    private void checkTypes() {

        List<DataType> actual = IntStream.range(0, result.numCols())
                .mapToObj(column -> inArrow(result.column(column).dataType()))
                .toList();
        if (!expected.equals(actual)) {
            Platform.throwException(PythonVersions.typeMismatch(Scala.seq(expected), Scala.seq(actual)));
        }
    }

    /** Arrow has neither user-defined types nor collations. */
    private static DataType inArrow(DataType type) {
        if (type instanceof UserDefinedType<?> own) {
            return inArrow(own.sqlType());
        } else if (type instanceof ArrayType array) {
            return new ArrayType(inArrow(array.elementType()), true);
        } else if (type instanceof MapType map) {
            return new MapType(inArrow(map.keyType()), inArrow(map.valueType()), true);
        } else if (type instanceof StructType struct) {
            return new StructType(Arrays.stream(struct.fields())
                    .map(field -> DataTypes.createStructField(field.name(), inArrow(field.dataType()), true))
                    .toArray(StructField[]::new));
        }
        return type instanceof StringType ? DataTypes.StringType : type;
    }

    private HostBatch fetchPassing() {
        if (passing == null || passingRow == passing.rows()) {
            passing = requireNonNull(queue.poll(), "A Python UDF gave more rows than it was given");
            passingRow = 0;
        }
        return passing;
    }

    /** A type that Arrow lays out in another way, such as a map, is added value by value. */
    private void addResult(int column, FieldVector vector, int count) {
        ColumnBuilder target = builder.column(passingColumns + column);
        DataType type = resultTypes.get(column);

        if (SparkTypes.isArrow(type) && target.hasLayoutOf(vector)) {
            target.addRange(vector, resultRow, count);
            return;
        }
        ColumnarBatch alone = new ColumnarBatch(new ColumnVector[] {result.column(column)}, result.numRows());
        Iterator<InternalRow> values =
                Scala.mapped(IntStream.range(resultRow, resultRow + count).iterator(), alone::getRow);
        try (Gatherer gatherer = Gatherer.ofOutputRows(List.of(type), values)) {
            while (gatherer.hasRows()) {
                try (HostBatch some =
                        requireNonNull(gatherer.nextOnHost(new BatchSize(count, HostMemory.PASSING_BYTES)))) {
                    target.addRange(some.vectors().get(0), 0, some.rows());
                }
            }
        }
    }

    private void closeOutput() {
        Optional.ofNullable(output).ifPresent(HostBatch::close);
        output = null;
    }

    @Override
    public void close() {
        closeOutput();
        builder.close();
    }
}
