package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ScalarType;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.loop.IndexList;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.ListAgg;

/** What {@code listagg} collects, and how it joins that. */
final class JoinedValues {
    private JoinedValues() {}

    /** The value, or a struct of it and the keys of its order. Spark computes no key for a null. */
    static Expression entryOf(ListAgg join) {
        if (!join.needSaveOrderValue()) {
            return join.child();
        }
        List<Expression> fields = new ArrayList<>(List.of(Literal$.MODULE$.apply("value"), join.child()));
        Scala.list(join.orderExpressions())
                .forEach(key -> fields.addAll(List.of(Literal$.MODULE$.apply("key"), key.child())));
        Expression entry = new CreateNamedStruct(Scala.seq(fields));
        return new If(new IsNull(join.child()), new Literal(null, entry.dataType()), entry);
    }

    static Expr of(ListAgg join, Term.ListTerm entries) {
        BiFunction<Expr, Integer, Term> field = (index, number) -> join.needSaveOrderValue()
                ? ((Term.StructTerm) entries.element().apply(index)).fields().get(number)
                : entries.element().apply(index);
        List<SortOrder> keys = Scala.list(join.orderExpressions());
        UnaryOperator<Expr> indexAt = place -> keys.isEmpty()
                ? place
                : IndexList.at(
                        Loops.sortedIndexes(entries.size(), (one, other) -> {
                            Expr precedes = ArrayLoops.FALSE;
                            for (int key = keys.size(); key > 0; key--) {
                                Term left = field.apply(one, key);
                                Term right = field.apply(other, key);
                                precedes = Indexes.ifElse(
                                        Comparisons.areSame(left, right),
                                        precedes,
                                        precedes(keys.get(key - 1), left, right));
                            }
                            return precedes;
                        }),
                        place);
        Object delimiter = ((Literal) join.delimiter()).value();
        Expr separator = delimiter == null
                ? Conversion.retyped(Texts.EMPTY, (ScalarType) SparkTypes.carrier(join.dataType()))
                : (Expr) Literals.term(delimiter, join.dataType());
        return Loops.joined(entries.size(), place -> (Expr) field.apply(indexAt.apply(place), 0), separator);
    }

    private static Expr precedes(SortOrder key, Term left, Term right) {
        Expr byValue = key.direction() instanceof Ascending$
                ? Comparisons.isLess(left, right)
                : Comparisons.isLess(right, left);
        return Indexes.ifElse(
                Expr.test(Logic.AND, Terms.isPresent(left), Terms.isPresent(right)),
                byValue,
                Terms.isPresent(key.nullOrdering() instanceof NullsFirst$ ? right : left));
    }
}
