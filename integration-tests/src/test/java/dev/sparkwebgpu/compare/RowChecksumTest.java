package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.bridge.PackedBatch;
import dev.sparkwebgpu.bridge.RowChecksum;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checksum of a map task's rows sees their values and partitions, and nothing else. */
class RowChecksumTest {
    private static final StructType SCHEMA = StructType.fromDDL(
            "b BOOLEAN, t TINYINT, i INT, d DOUBLE, m DECIMAL(30, 2), s STRING, a ARRAY<STRUCT<x: SMALLINT, y: ARRAY<STRING>>>, p MAP<INT, INT>");
    private static final List<DataType> TYPES =
            Arrays.stream(SCHEMA.fields()).map(StructField::dataType).toList();
    private static List<InternalRow> rows;

    @BeforeAll
    static void makeRows() {
        try (Session session = new Session()) {
            rows = session.withoutPlugin(() -> List.of(session.spark()
                    .sql("""
                        SELECT nullif(id % 3, 2) = 0, tinyint(hash(id) % 128), IF(id < 1500, hash(id), -id), -id / 7, CAST(id - 900 AS DECIMAL(10, 2)) * 1e19BD,
                        nullif(string(id % 50), '7'), IF(id % 5 = 0, NULL, array_repeat(struct(smallint(-id), array(string(id), NULL)), int(id % 4))), map(1, int(id))
                        FROM range(0, 2500, 1, 1)""")
                    .toDF(SCHEMA.fieldNames())
                    .selectExpr(Arrays.stream(SCHEMA.fields())
                            .map(field -> "CAST(%s AS %s)"
                                    .formatted(field.name(), field.dataType().sql()))
                            .toArray(String[]::new))
                    .queryExecution()
                    .executedPlan()
                    .executeCollect()));
        }
    }

    private static long checksum(List<InternalRow> some, int batchRows, int part) {
        RowChecksum checksum = new RowChecksum(SparkTypes.inputCarriers(TYPES));
        try (Gatherer gatherer = Gatherer.ofRows(TYPES, some.iterator())) {
            while (gatherer.hasRows()) {
                try (HostBatch batch = gatherer.nextOnHost(new BatchSize(batchRows, 1 << 24))) {
                    checksum.add(part, PackedBatch.of(batch));
                }
            }
        }
        return checksum.value();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 1100})
    void orderAndBatchesDoNotCount(int batchRows) {
        List<InternalRow> shuffled = new ArrayList<>(rows);
        Collections.shuffle(shuffled, new Random(batchRows));
        assertEquals(checksum(rows, 5000, 0), checksum(shuffled, batchRows, 0));
    }

    @Test
    void eachValueItsRowAndItsPartitionCount() {
        List<InternalRow> pair = rows.subList(6, 8);
        Set<Long> sums = new HashSet<>(List.of(checksum(pair, 9, 0), checksum(pair, 9, 1)));
        for (int column = 0; column < TYPES.size(); column++) {
            InternalRow first =
                    new GenericInternalRow(Scala.list(pair.get(0).toSeq(SCHEMA)).toArray());
            InternalRow second =
                    new GenericInternalRow(Scala.list(pair.get(1).toSeq(SCHEMA)).toArray());
            first.update(column, pair.get(1).get(column, TYPES.get(column)));
            second.update(column, pair.get(0).get(column, TYPES.get(column)));
            sums.add(checksum(List.of(first, second), 9, 0));
        }
        assertEquals(2 + TYPES.size(), sums.size());
    }
}
