package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.window.Bound;
import dev.sparkwebgpu.kernels.op.window.FrameBuffers;
import dev.sparkwebgpu.kernels.op.window.Ranking;
import dev.sparkwebgpu.kernels.op.window.WindowColumns;
import dev.sparkwebgpu.kernels.op.window.WindowFrame;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.PercentRank;

/** The window functions that place a row within the size of its partition. */
final class Distributions {
    private static final Expr ONE = Constant.of(Primitive.LONG, Datum.of(1));

    private final WindowColumns columns;

    Distributions(WindowColumns columns) {
        this.columns = columns;
    }

    static boolean has(Expression function) {
        return function instanceof PercentRank || function instanceof CumeDist || function instanceof NTile;
    }

    Expr of(Expression function) {
        if (function instanceof NTile tiles) {
            return tile(Constant.of(
                    Primitive.LONG, Datum.of((Integer) tiles.buckets().eval(InternalRow.empty()))));
        }
        Expr rows = rowsUpTo(Bound.Edge.PARTITION);
        if (function instanceof CumeDist) {
            return share(rowsUpTo(Bound.Edge.PEERS), rows);
        }
        // The only row of a partition has no rank before it, so any divisor gives Spark's zero.
        return share(before(Ranking.RANK), apply(Conditional.GREATEST, apply(Arithmetic.SUBTRACT, rows, ONE), ONE));
    }

    /** The first tiles each take one of the rows that are left over. */
    private Expr tile(Expr tiles) {
        Expr rows = rowsUpTo(Bound.Edge.PARTITION);
        Expr row = before(Ranking.ROW_NUMBER);
        Expr size = apply(Arithmetic.QUOTIENT, rows, tiles);
        // Each formula is right for its own tiles, and too low for the others. The second is null if size is zero.
        Expr amongLarge = apply(Arithmetic.QUOTIENT, row, apply(Arithmetic.ADD, size, ONE));
        Expr amongSmall = apply(
                Arithmetic.QUOTIENT, apply(Arithmetic.SUBTRACT, row, apply(Arithmetic.REMAINDER, rows, tiles)), size);
        return Expr.of(
                Conversion.NUMERIC,
                Primitive.INT,
                apply(Arithmetic.ADD, apply(Conditional.GREATEST, amongLarge, amongSmall), ONE));
    }

    private Expr before(Ranking ranking) {
        return apply(Arithmetic.SUBTRACT, Conversion.toLong(columns.rank(ranking)), ONE);
    }

    private Expr rowsUpTo(Bound.Edge end) {
        return new FrameBuffers(columns, new WindowFrame(Bound.Edge.PARTITION, end))
                .of(Aggregate.count(Constant.TRUE))
                .get(0);
    }

    private static Expr share(Expr part, Expr whole) {
        return apply(
                Arithmetic.DIVIDE,
                Expr.of(Conversion.NUMERIC, Primitive.DOUBLE, part),
                Expr.of(Conversion.NUMERIC, Primitive.DOUBLE, whole));
    }

    private static Expr apply(Operation operation, Expr left, Expr right) {
        return Expr.of(operation, left.type(), left, right);
    }
}
