package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.select.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.types.ArrayType;

/**
 * How one class of aggregate function runs on the device. Each form gives aggregates whose columns, in order, are Spark's buffer.
 *
 * @param written how users write it, in Markdown
 * @param rowsObstacle says why it cannot read rows, though it could merge buffers
 * @param update the form that reads rows
 * @param merge the form that reads buffers
 * @param list if there is one, the forms give just that list in place of the buffer
 */
public record AggregateRule<F extends AggregateFunction>(
        Class<F> type,
        String written,
        Function<F, Optional<String>> obstacle,
        Function<F, Optional<String>> rowsObstacle,
        BiFunction<F, Rows, List<Aggregate>> update,
        BiFunction<F, Buffers, List<Aggregate>> merge,
        Optional<Function<F, ListState>> list) {

    static <F extends AggregateFunction> AggregateRule<F> of(
            Class<F> type,
            String written,
            BiFunction<F, Rows, List<Aggregate>> update,
            BiFunction<F, Buffers, List<Aggregate>> merge) {
        return new AggregateRule<>(
                type,
                written,
                function -> Optional.empty(),
                function -> Optional.empty(),
                update,
                merge,
                Optional.empty());
    }

    AggregateRule<F> unless(Function<F, Optional<String>> reason) {
        return new AggregateRule<>(type, written, reason, rowsObstacle, update, merge, list);
    }

    AggregateRule<F> readingRowsUnless(Function<F, Optional<String>> reason) {
        return new AggregateRule<>(type, written, obstacle, reason, update, merge, list);
    }

    AggregateRule<F> keeping(Function<F, ListState> state) {
        return new AggregateRule<>(type, written, obstacle, rowsObstacle, update, merge, Optional.of(state));
    }

    /** A list that a stage keeps for each group, where Spark's buffer has another form. */
    interface ListState {
        ArrayType type();

        /** Spark's buffer, given the list. */
        List<Expression> buffer(Expression list);

        /** The list of a group that has only this row, or no row if {@code counts} is not true. */
        Expression ofRow(Expression counts);

        /** Whether the buffer is one binary value. The host writes those. */
        boolean isSerialized();

        /** Says why only Spark can compute the function's value from the list. */
        default Optional<String> resultObstacle() {
            return Optional.empty();
        }

        Term result(Term.ListTerm list);
    }

    /** The rows that a function reads: all, or those that pass its FILTER clause. */
    record Rows(Function<Expression, Term> translator, Optional<Expr> filter, Function<Term, Output> resolver) {
        /** The expression's value, or null for a row that the filter rejects. */
        Term term(Expression expression) {
            Term value = translator.apply(expression);
            return filter.map(passes -> Terms.onlyIf(passes, value)).orElse(value);
        }

        Expr value(Expression expression) {
            return (Expr) term(expression);
        }

        /** Whether a row passes the filter and has all these values. It is never null. */
        Expr has(List<Expression> values) {
            List<Expr> tests = new ArrayList<>(filter.stream().toList());
            values.forEach(value -> tests.add(Terms.isPresent(translator.apply(value))));
            return tests.size() > 1
                    ? new Expr(Logic.AND, Primitive.BOOLEAN, ErrorMode.LEGACY, tests)
                    : tests.stream().findFirst().orElse(Constant.TRUE);
        }
    }

    /** The columns of a buffer that a function merges. */
    record Buffers(List<Term> terms, Function<Term, Output> resolver) {
        Expr get(int column) {
            return (Expr) terms.get(column);
        }

        List<Expr> from(int column) {
            return terms.stream().skip(column).map(Expr.class::cast).toList();
        }
    }

    Optional<String> obstacleOf(AggregateFunction function, boolean merges) {
        return obstacle.apply(type.cast(function))
                .or(() -> merges ? Optional.empty() : rowsObstacle.apply(type.cast(function)));
    }

    Optional<ListState> listOf(AggregateFunction function) {
        return list.map(state -> state.apply(type.cast(function)));
    }

    List<Aggregate> overRows(AggregateFunction function, Rows rows) {
        return update.apply(type.cast(function), rows);
    }

    List<Aggregate> overBuffers(AggregateFunction function, Buffers buffers) {
        return merge.apply(type.cast(function), buffers);
    }
}
