package dev.sparkwebgpu.runtime.join;

import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.op.FlaggedException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import scala.math.Ordering;

/**
 * Prepares the broadcast of a join whose condition compares a streamed row with a range of each table row. Each row gets
 * two more columns: the greatest high end up to it, and the least low end from it on. Both ascend, so two binary searches
 * find the stretch of rows that can match.
 *
 * @param low with {@code high}, an expression over a row of the broadcast
 * @param holdsOneValue whether both ends are compared with the same value. Ranges that do not overlap then never match the
 *     same row, so they can be sorted without changing the order of the join's output
 * @param isClosed whether a range holds both its ends
 */
public record RangeTable(Expression low, Expression high, boolean holdsOneValue, boolean isClosed)
        implements Serializable {
    /** @param mostTested the most rows that one streamed row may be tested with */
    record Arranged(List<InternalRow> rows, int mostTested) {}

    private record Range(InternalRow row, int number, Object low, Object high) {}

    /** Leaves out the rows that have a null end, which match nothing. Throws {@link DeviceFailure} if an end fails. */
    Arranged arrange(InternalRow[] broadcast) {
        Ordering<Object> lows = TypeUtils.getInterpretedOrdering(low.dataType());
        Ordering<Object> highs = TypeUtils.getInterpretedOrdering(high.dataType());
        List<Range> ranges = rangesOf(broadcast);
        int mostTested = holdsOneValue ? sortClusters(ranges, lows) : ranges.size();
        Object[] leastLows = ranges.stream().map(Range::low).toArray();
        for (int index = leastLows.length - 2; index >= 0; index--) {
            leastLows[index] = lows.min(leastLows[index], leastLows[index + 1]);
        }
        List<InternalRow> rows = new ArrayList<>();
        Object greatestHigh = null;
        for (Range range : ranges) {
            greatestHigh = greatestHigh == null ? range.high() : highs.max(greatestHigh, range.high());
            rows.add(new JoinedRow(
                    range.row(), new GenericInternalRow(new Object[] {greatestHigh, leastLows[rows.size()]})));
        }
        return new Arranged(rows, mostTested);
    }

    private List<Range> rangesOf(InternalRow[] broadcast) {
        List<Range> ranges = new ArrayList<>();
        try {
            for (InternalRow row : broadcast) {
                Range range = new Range(row, ranges.size(), low.eval(row), high.eval(row));
                if (range.low() != null && range.high() != null) {
                    ranges.add(range);
                }
            }
        } catch (RuntimeException failure) {
            // Spark's own join decides whether any pair of rows gets as far as this end.
            throw new DeviceFailure(new FlaggedException(Flag.ERROR.bit()));
        }
        return ranges;
    }

    /** Sorts the clusters of ranges that overlap, each in the broadcast's order, and returns the size of the largest. */
    private int sortClusters(List<Range> ranges, Ordering<Object> values) {
        ranges.sort(Comparator.comparing(Range::low, values));
        int largest = 0;
        for (int first = 0, end = 1; first < ranges.size(); first = end++) {
            Object reach = ranges.get(first).high();
            for (; end < ranges.size() && values.compare(ranges.get(end).low(), reach) < (isClosed ? 1 : 0); end++) {
                reach = values.max(reach, ranges.get(end).high());
            }
            ranges.subList(first, end).sort(Comparator.comparingInt(Range::number));
            largest = Math.max(largest, end - first);
        }
        return largest;
    }
}
