package dev.sparkwebgpu.runtime.window;

import java.io.Serializable;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;

/**
 * The limits of a window's RANGE frames, as the host needs them to cut a long partition into chunks.
 *
 * @param keys for each limit, the key that it is compared with. Both are over a row of the input
 * @param orders for each limit, the window's order of a row that has just such a value
 */
public record RangeLimits(List<Expression> keys, List<Expression> limits, List<InterpretedOrdering> orders)
        implements Serializable {
    /** Whether a row lies beyond all limits of another: before them at side -1, and after them at side 1. */
    boolean isBeyond(Supplier<InternalRow> row, Supplier<InternalRow> current, int side) {
        try {
            return IntStream.range(0, limits.size())
                    .allMatch(limit -> side
                                    * orders.get(limit)
                                            .compare(
                                                    alone(keys.get(limit), row.get()),
                                                    alone(limits.get(limit), current.get()))
                            > 0);
        } catch (ArithmeticException | DateTimeException overflow) {
            // The device flags this row too, so no more neighbours are needed.
            return true;
        }
    }

    private static InternalRow alone(Expression value, InternalRow row) {
        return new GenericInternalRow(new Object[] {value.eval(row)});
    }
}
