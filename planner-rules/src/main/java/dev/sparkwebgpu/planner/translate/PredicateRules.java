package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Membership;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.BloomFilter;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import dev.sparkwebgpu.runtime.column.Datums;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;

/** Comparisons, logic and tests of membership. */
final class PredicateRules {
    // The list goes to the device with each batch.
    private static final int LONGEST_LIST = 65_536;
    private static final String TOO_LONG = "the list has more than " + LONGEST_LIST + " values";

    static final List<FunctionRule<?>> ALL = List.of(
            comparing(EqualTo.class, "`=`, `<>`", Comparison.EQUAL),
            FunctionRule.of(
                            EqualNullSafe.class,
                            "`<=>`",
                            (test, call) -> Comparisons.areSame(call.term(0), call.term(1)))
                    .over(Operands.TRANSPARENT),
            comparing(LessThan.class, "`<`", Comparison.LESS),
            comparing(LessThanOrEqual.class, "`<=`, `BETWEEN`", Comparison.LESS_OR_EQUAL),
            comparing(GreaterThan.class, "`>`", Comparison.GREATER),
            comparing(GreaterThanOrEqual.class, "`>=`", Comparison.GREATER_OR_EQUAL),
            FunctionRule.plain(And.class, "`AND`", Logic.AND),
            FunctionRule.plain(Or.class, "`OR`", Logic.OR),
            FunctionRule.plain(Not.class, "`NOT`", Logic.NOT),
            FunctionRule.of(
                            IsNull.class,
                            "`IS NULL`",
                            (test, call) ->
                                    Expr.test(Logic.IS_NULL, call.term(0).witness()))
                    .over(Operands.ANY),
            FunctionRule.of(IsNotNull.class, "`IS NOT NULL`", (test, call) -> Terms.isPresent(call.term(0)))
                    .over(Operands.ANY),
            FunctionRule.of(
                    IsNaN.class,
                    "`isnan`",
                    (test, call) -> Expr.test(Logic.IS_SAME, call.apply(Arithmetic.IS_NAN), Constant.TRUE)),
            FunctionRule.plain(BloomFilterMightContain.class, "", BloomFilter.MIGHT_CONTAIN),
            FunctionRule.of(In.class, "`IN`", PredicateRules::in)
                    .over(Operands.TRANSPARENT)
                    .onlyIf(in -> !in.list().isEmpty(), "the list is empty")
                    .onlyIf(in -> in.list().size() <= LONGEST_LIST, TOO_LONG),
            FunctionRule.of(
                            InSet.class,
                            "",
                            (in, call) -> among(call.scalar(0), in.child().dataType(), Scala.list(in.hset())))
                    .onlyIf(in -> !in.hset().isEmpty(), "the list is empty")
                    .onlyIf(in -> in.hset().size() <= LONGEST_LIST, TOO_LONG)
                    // For NaN, Spark's generated code and its interpreter disagree there.
                    .onlyIf(
                            in -> !(in.hset().contains(null)
                                    && ArithmeticRules.isFloat(
                                            SparkTypes.carrier(in.child().dataType()))),
                            "a long list of floating-point numbers holds a null"));

    private PredicateRules() {}

    private static <E extends Expression> FunctionRule<E> comparing(
            Class<E> type, String written, Comparison comparison) {
        return FunctionRule.of(
                        type, written, (test, call) -> Comparisons.compare(comparison, call.term(0), call.term(1)))
                .over(Operands.TRANSPARENT);
    }

    private static Expr in(In in, Call call) {
        List<Expression> list = Scala.list(in.list());
        if (call.term(0) instanceof Expr && list.stream().allMatch(Literal.class::isInstance)) {
            return among(
                    call.scalar(0),
                    in.value().dataType(),
                    list.stream().map(item -> ((Literal) item).value()).toList());
        }
        return Expr.test(
                Logic.OR,
                call.operands().stream()
                        .skip(1)
                        .map(item -> Comparisons.compare(Comparison.EQUAL, call.term(0), item))
                        .toArray(Expr[]::new));
    }

    private static Expr among(Expr value, DataType type, List<Object> literals) {
        List<Constant> sorted = literals.stream()
                .filter(Objects::nonNull)
                .sorted(TypeUtils.getInterpretedOrdering(type))
                .map(literal -> new Constant(Datums.of(literal, value.type())))
                .toList();
        Expr found = Expr.test(new Membership(sorted), value);
        return sorted.size() == literals.size()
                ? found
                : Expr.test(Logic.OR, found, Constant.of(Primitive.BOOLEAN, null));
    }
}
