package dev.sparkwebgpu.bridge.parquet;

import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import dev.sparkwebgpu.kernels.op.decode.EncodedColumn;
import dev.sparkwebgpu.kernels.op.decode.Format;
import dev.sparkwebgpu.kernels.op.decode.Leaf;
import java.nio.ByteBuffer;
import java.util.List;

/** Adds one {@link Leaf} of a row group to batches. */
public interface ColumnSource {
    /** Adds a range of rows, which must come after all rows added before. */
    void addRows(long firstRow, int count, EncodedBatch batch, EncodedColumn column);

    /** A column that is null throughout. */
    static ColumnSource ofNulls() {
        return (firstRow, count, batch, column) -> {
            column.levels().addRepeated(count, 0, Leaf.tagOf(List.of(0)));
            column.countLevel(0, count);
            if (column.leaf().lists() > 0) {
                column.repetitions().addRepeated(count, 0, 0);
            }
        };
    }

    /** A column with the same scalar in every row. */
    static ColumnSource ofConstant(ScalarType type, Datum value) {
        Format format = type.register() == Register.TEXT ? Format.TEXT : Format.SIGNED;
        return (firstRow, count, batch, column) -> {
            column.levels().addRepeated(count, 0, Leaf.tagOf(List.of(1)));
            column.countLevel(1, count);
            ByteBuffer bytes = value.bytes();
            column.values().addRepeated(count, 0, batch.addTable(format, bytes, 1, bytes.remaining()));
        };
    }
}
