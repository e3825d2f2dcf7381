package dev.sparkwebgpu.runtime.column;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's rows and vectors, gathered into Arrow batches and read back as rows. */
class GathererTest {
    private static final List<DataType> INTS = List.of(DataTypes.IntegerType);
    private static final List<DataType> MIXED = Stream.of(
                    "BOOLEAN",
                    "SMALLINT",
                    "DOUBLE",
                    "DECIMAL(10, 2)",
                    "DECIMAL(30, 2)",
                    "STRING",
                    "ARRAY<INT>",
                    "STRUCT<a: BIGINT, b: STRING>",
                    "MAP<INT, INT>")
            .map(DataType::fromDDL)
            .toList();

    private static InternalRow row(Object... values) {
        return new GenericInternalRow(values);
    }

    private static GenericArrayData array(Object... values) {
        return new GenericArrayData(values);
    }

    /** A row of the {@link #MIXED} types. Each column is null in some rows. */
    private static InternalRow mixedRow(int number) {
        UTF8String text = UTF8String.fromString("é".repeat(number % 11));
        Object[] values = {
            number % 3 == 0,
            (short) -number,
            number / 7.0,
            Decimal.apply(-101L * number, 10, 2),
            Decimal.apply("-" + number + "12345678901234567890.25"),
            text,
            number % 4 == 0 ? array() : array(number, null, -1),
            row((long) number << 40, number % 2 == 0 ? null : text),
            new ArrayBasedMapData(array(1), array(number))
        };
        values[number % values.length] = null;
        return row(values);
    }

    private static BatchSize ofRows(int rows) {
        return new BatchSize(rows, 1 << 20);
    }

    /** The values of the next batch, which has one column of ints. */
    private static List<Integer> nextInts(Gatherer gatherer, int rows) {
        List<Integer> values = new ArrayList<>();
        try (HostBatch batch = gatherer.nextOnHost(ofRows(rows))) {
            new BatchRows(batch, INTS).forEachRemaining(row -> values.add(row.isNullAt(0) ? null : row.getInt(0)));
        }
        return values;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 1000})
    void rowsComeBackWithTheBytesThatSparkWrites(int batchRows) {
        List<InternalRow> rows =
                IntStream.range(0, 100).mapToObj(GathererTest::mixedRow).toList();
        UnsafeProjection sparksWriter = UnsafeProjection.create(MIXED.toArray(DataType[]::new));
        List<InternalRow> read = new ArrayList<>();
        try (Gatherer gatherer = Gatherer.ofRows(MIXED, rows.iterator())) {
            while (gatherer.hasRows()) {
                try (HostBatch batch = gatherer.nextOnHost(ofRows(batchRows))) {
                    assertEquals(Math.min(batchRows, rows.size() - read.size()), batch.rows());
                    new BatchRows(batch, MIXED).forEachRemaining(row -> read.add(row.copy()));
                }
            }
        }
        assertEquals(rows.stream().map(row -> sparksWriter.apply(row).copy()).toList(), read);
    }

    @ParameterizedTest
    @ValueSource(ints = {100_001, 250_000})
    void aStagesLargeBatchIsSharedWithItsNestedColumns(int batchRows) {
        List<InternalRow> rows =
                IntStream.range(0, 250_000).mapToObj(GathererTest::mixedRow).toList();
        UnsafeProjection sparksWriter = UnsafeProjection.create(MIXED.toArray(DataType[]::new));
        Iterator<InternalRow> expected = rows.iterator();
        try (Gatherer below = Gatherer.ofOutputRows(MIXED, rows.iterator());
                HostBatch output = below.nextLargeOnHost(new BatchSize(rows.size(), Long.MAX_VALUE));
                Gatherer gatherer = Gatherer.ofStage(MIXED, List.of(output).iterator())) {
            while (gatherer.hasRows()) {
                try (HostBatch batch = gatherer.nextLargeOnHost(new BatchSize(batchRows, Long.MAX_VALUE))) {
                    new BatchRows(batch, MIXED)
                            .forEachRemaining(row -> assertEquals(sparksWriter.apply(expected.next()), row));
                    assertSame(memoryOfElements(output), memoryOfElements(batch));
                }
            }
        }
        assertFalse(expected.hasNext());
    }

    private static ReferenceManager memoryOfElements(HostBatch mixed) {
        FieldVector lists = mixed.vectors().get(MIXED.indexOf(DataType.fromDDL("ARRAY<INT>")));
        return lists.getChildrenFromFields().get(0).getDataBuffer().getReferenceManager();
    }

    @Test
    void vectorsAreCutAndJoinedToFillBatches() {
        try (OnHeapColumnVector vector = new OnHeapColumnVector(3, DataTypes.IntegerType)) {
            vector.putInt(0, 10);
            vector.putNull(1);
            vector.putInt(2, 30);
            ColumnarBatch three = new ColumnarBatch(new ColumnVector[] {vector}, 3);
            try (Gatherer gatherer =
                    Gatherer.ofBatches(INTS, List.of(three, three).iterator())) {
                assertEquals(Arrays.asList(10, null, 30, 10), nextInts(gatherer, 4));
                assertEquals(Arrays.asList(null, 30), nextInts(gatherer, 4));
                assertNull(gatherer.nextOnHost(ofRows(4)));
            }
        }
    }

    @Test
    void anInputErrorWaitsUntilTheEarlierRowsAreReturned() {
        ArithmeticException error = new ArithmeticException("the third row");
        Iterator<InternalRow> rows = Stream.of(1, 2, 3)
                .map(value -> {
                    if (value == 3) {
                        throw error;
                    }
                    return row(value);
                })
                .iterator();
        try (Gatherer gatherer = Gatherer.ofRows(INTS, rows)) {
            assertEquals(List.of(1, 2), nextInts(gatherer, 100));
            assertSame(error, assertThrows(ArithmeticException.class, () -> gatherer.nextOnHost(ofRows(100))));
        }
    }

    @Test
    void theRestBeginsAfterTheGatheredAndTheSkippedRows() {
        try (Gatherer gatherer = Gatherer.ofRows(
                INTS, Stream.of(0, 1, 2, 3, 4).map(value -> row(value)).iterator())) {
            assertEquals(List.of(0, 1), nextInts(gatherer, 2));
            gatherer.skip(1);
            List<Integer> rest = new ArrayList<>();
            gatherer.rest().forEachRemaining(row -> rest.add(row.getInt(0)));
            assertEquals(List.of(3, 4), rest);
        }
    }
}
