package dev.sparkwebgpu.bridge.parquet;

import dev.sparkwebgpu.kernels.column.Register;
import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.op.decode.EncodedBatch;
import dev.sparkwebgpu.kernels.op.decode.EncodedColumn;
import dev.sparkwebgpu.kernels.op.decode.Format;
import dev.sparkwebgpu.kernels.op.decode.Level;
import java.nio.ByteBuffer;
import java.util.List;

/** Adds one column of a row group to batches. */
public interface ColumnSource {
    /** Adds a range of rows, which must come after all rows added before. */
    void addRows(long firstRow, int count, EncodedBatch batch, EncodedColumn column);

    /** A column that is null throughout. */
    static ColumnSource ofNulls() {
        return (firstRow, count, batch, column) -> {
            column.levels()
                    .addRepeated(count, 0, Level.tag(List.of(column.isList() ? Level.NULL_LIST : Level.NULL_VALUE)));
            if (column.isList()) {
                column.repetitions().addRepeated(count, 0, Level.REPETITION);
            } else {
                column.addElements(count);
            }
        };
    }

    /** A column with the same scalar in every row. */
    static ColumnSource ofConstant(ScalarType type, Datum value) {
        Format format = type.register() == Register.TEXT ? Format.TEXT : Format.SIGNED;
        return (firstRow, count, batch, column) -> {
            column.levels().addRepeated(count, 0, Level.tag(List.of(Level.VALUE)));
            column.addElements(count);
            ByteBuffer bytes = value.bytes();
            column.values().addRepeated(count, 0, batch.addTable(format, bytes, 1, bytes.remaining()));
        };
    }
}
