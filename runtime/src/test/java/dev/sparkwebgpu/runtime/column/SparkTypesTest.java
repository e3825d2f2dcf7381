package dev.sparkwebgpu.runtime.column;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparkwebgpu.kernels.column.FixedPoint;
import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.StructOf;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The device's type for each of Spark's types. */
class SparkTypesTest {
    @Test
    void nestedTypesKeepTheirStructure() {
        DataType type = DataType.fromDDL("ARRAY<STRUCT<day: DATE, name: STRING>>");
        assertEquals(new ListOf(new StructOf(List.of(Primitive.DATE, Primitive.STRING))), SparkTypes.carrier(type));
        assertFalse(SparkTypes.isOpaque(type));
        assertEquals(Optional.empty(), SparkTypes.scalar(type));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MAP<INT, VARIANT>",
                "STRING COLLATE UTF8_LCASE",
                "STRUCT<>",
                "ARRAY<MAP<INT, VARIANT>>",
                "STRUCT<a: INT, b: VARIANT>"
            })
    void aTypeWithAnyUnreadablePartTravelsAsBytes(String ddl) {
        assumeTrue(SparkVersion.isAtLeast(4, 0) || ddl.equals("STRUCT<>"), "Variants and collations need Spark 4");
        DataType type = DataType.fromDDL(ddl);
        assertTrue(SparkTypes.isOpaque(type));
        assertEquals(Primitive.BINARY, SparkTypes.carrier(type));
    }

    @Test
    void onlyAShortTopLevelDecimalIsSentAsALong() {
        assertEquals(new FixedPoint(18, 2), SparkTypes.carrier(DataType.fromDDL("DECIMAL(18, 2)")));
        assertEquals(Primitive.LONG, SparkTypes.inputCarrier(DataType.fromDDL("DECIMAL(18, 2)")));
        assertEquals(new FixedPoint(19, 2), SparkTypes.inputCarrier(DataType.fromDDL("DECIMAL(19, 2)")));
        assertEquals(
                new ListOf(new FixedPoint(18, 2)), SparkTypes.inputCarrier(DataType.fromDDL("ARRAY<DECIMAL(18, 2)>")));
    }
}
