package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * An operator's columns, with more columns for some expressions over them.
 *
 * @param columns the input's columns, and then the added ones
 * @param values each expression, or else its column
 */
public record ComputedColumns(SparkPlan input, List<NamedExpression> columns, List<Expression> values) {
    public static ComputedColumns of(SparkPlan input, List<Expression> expressions, Predicate<Expression> needsColumn) {
        List<NamedExpression> columns = new ArrayList<>(Scala.list(input.output()));
        List<Expression> values = new ArrayList<>();
        for (Expression expression : expressions) {
            if (needsColumn.test(expression)) {
                Alias column = Chains.alias(expression, "key", NamedExpression.newExprId());
                columns.add(column);
                values.add(column.toAttribute());
            } else {
                values.add(expression);
            }
        }
        return new ComputedColumns(input, columns, values);
    }

    /** Gives each expression a column, unless it is one already. */
    public static ComputedColumns ofAll(SparkPlan input, List<Expression> expressions) {
        return of(input, expressions, expression -> !(expression instanceof Attribute));
    }

    public ProjectExec projection() {
        return new ProjectExec(Scala.seq(columns), input);
    }

    /** The number of each value's column, where each has one. */
    public List<Integer> ordinals() {
        List<ExprId> ids = columns.stream().map(NamedExpression::exprId).toList();
        return values.stream()
                .map(value -> ids.indexOf(((Attribute) value).exprId()))
                .toList();
    }
}
