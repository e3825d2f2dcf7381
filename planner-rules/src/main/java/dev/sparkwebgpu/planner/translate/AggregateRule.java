package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;

/**
 * How one class of aggregate function runs on the device. Each form gives aggregates whose columns, in order, are Spark's buffer.
 *
 * @param written how users write it, in Markdown
 * @param update the form that reads rows
 * @param merge the form that reads buffers
 */
public record AggregateRule<F extends AggregateFunction>(
        Class<F> type,
        String written,
        Function<F, Optional<String>> obstacle,
        BiFunction<F, Rows, List<Aggregate>> update,
        BiFunction<F, List<Expr>, List<Aggregate>> merge) {
    /** The rows that a function reads: all, or those that pass its FILTER clause. */
    record Rows(Function<Expression, Term> translator, Optional<Expr> filter) {
        /** The expression's value, or null for a row that the filter rejects. */
        Expr value(Expression expression) {
            return only((Expr) translator.apply(expression));
        }

        /** Whether a row passes the filter and has all these values. It is never null. */
        Expr has(List<Expression> values) {
            List<Expr> tests = new ArrayList<>(filter.stream().toList());
            values.forEach(value -> tests.add(Terms.isPresent(translator.apply(value))));
            return tests.size() > 1
                    ? new Expr(Logic.AND, Primitive.BOOLEAN, ErrorMode.LEGACY, tests)
                    : tests.stream().findFirst().orElse(Constant.TRUE);
        }

        private Expr only(Expr value) {
            return filter.map(passes -> (Expr) Terms.onlyIf(passes, value)).orElse(value);
        }
    }

    Optional<String> obstacleOf(AggregateFunction function) {
        return obstacle.apply(type.cast(function));
    }

    List<Aggregate> overRows(AggregateFunction function, Rows rows) {
        return update.apply(type.cast(function), rows);
    }

    List<Aggregate> overBuffers(AggregateFunction function, List<Expr> buffers) {
        return merge.apply(type.cast(function), buffers);
    }
}
