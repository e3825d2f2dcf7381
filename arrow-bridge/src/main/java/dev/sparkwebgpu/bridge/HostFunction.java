package dev.sparkwebgpu.bridge;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.expr.HostAnswer;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import org.jspecify.annotations.Nullable;

/** An expression of a stage that the host evaluates for the rows that its kernel doubts, as {@link HostAnswer} describes. */
public interface HostFunction {
    /** The program that gives the doubted rows in order: the expression's inputs, and then the ints of the row's key. */
    DeviceProgram selector();

    int keyWidth();

    /** The type of the column of answers. */
    ColumnType type();

    /** Whether rows are likely to be doubted, so that they are best selected before the stage's program runs. */
    boolean isExpected();

    /**
     * Returns a batch with one column, or null if there are no rows. Throws {@link DeviceFailure} if the expression fails, or if its values take more than {@code mostBytes}.
     */
    @Nullable
    HostBatch evaluate(SelectedRows rows, long mostBytes);
}
