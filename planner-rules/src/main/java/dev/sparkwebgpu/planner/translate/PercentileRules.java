package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.equal;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.StructOf;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Flag;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Doubt;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.kernels.expr.function.Rounding;
import dev.sparkwebgpu.kernels.expr.function.RoundingRule;
import dev.sparkwebgpu.kernels.expr.function.Texts;
import dev.sparkwebgpu.kernels.expr.function.UnsafeRowDecoding;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.NestedState.Counted;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.runtime.aggregate.ValueCounts;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileDisc;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.collection.OpenHashMap;
import scala.Option;

/** The exact percentiles, and {@code mode}. A stage keeps each group's {@link Counted} values, and Spark's buffer is their {@link ValueCounts}. */
final class PercentileRules {
    // Spark's versions interpolate by two formulas, of which only one takes the difference of the two values.
    private static final boolean STEPS_FROM_LOWER = Double.isInfinite(medianOf(-Double.MAX_VALUE, Double.MAX_VALUE));

    static final List<AggregateRule<?>> ALL = List.of(
            rule(Percentile.class, "`percentile`, `percentile_cont`, `median`", PercentileRules::percentiles)
                    .unless(percentile -> Literals.valueOf(percentile.frequencyExpression(), Number.class)
                                    .filter(frequency -> frequency.longValue() == 1)
                                    .isPresent()
                            ? obstacle(percentile)
                            : Optional.of("it has a frequency")),
            rule(PercentileDisc.class, "`percentile_disc`", PercentileRules::percentiles)
                    .unless(PercentileRules::obstacle),
            rule(Mode.class, "`mode`", PercentileRules::mostFrequent)
                    .unless(mode -> isReversed(mode).isEmpty()
                            ? Optional.of("only Spark knows which of equally frequent values it picks")
                            : typeObstacle(mode.child())));

    private record State(Expression value, Function<Term.ListTerm, Term> evaluation)
            implements AggregateRule.ListState {
        @Override
        public ArrayType type() {
            return new ArrayType(
                    new StructType().add("value", value.dataType()).add("total", DataTypes.IntegerType), true);
        }

        @Override
        public List<Expression> buffer(Expression list) {
            return List.of(new ValueCounts(list));
        }

        @Override
        public Expression ofRow(Expression counts) {
            Expression entry = new CreateNamedStruct(Scala.seq(List.of(
                    Literal$.MODULE$.apply("value"),
                    value,
                    Literal$.MODULE$.apply("total"),
                    Literal$.MODULE$.apply(1))));
            Expression alone = new CreateArray(Scala.seq(List.of(entry)));
            return new If(
                    new And(counts, new IsNotNull(value)),
                    alone,
                    new Literal(new GenericArrayData(new Object[0]), alone.dataType()));
        }

        @Override
        public boolean isSerialized() {
            return true;
        }

        @Override
        public Term result(Term.ListTerm list) {
            return Terms.onlyIf(less(ZERO, list.size()), evaluation.apply(list));
        }
    }

    private PercentileRules() {}

    private static <F extends AggregateFunction> AggregateRule<F> rule(
            Class<F> type, String written, BiFunction<F, Term.ListTerm, Term> evaluation) {
        return AggregateRule.of(
                        type,
                        written,
                        (function, rows) -> {
                            Expr value = rows.value(function.children().head());
                            return counted(
                                    Indexes.ifPresent(List.of(value), ONE),
                                    index -> entry(value, ONE),
                                    rows.resolver());
                        },
                        (function, buffers) -> merged(
                                buffers.get(0), function.children().head().dataType(), buffers.resolver()))
                .keeping(function -> new State(function.children().head(), list -> evaluation.apply(function, list)));
    }

    private static Optional<String> obstacle(PercentileBase percentile) {
        return Literals.isLiteral(percentile.percentageExpression())
                ? typeObstacle(percentile.child())
                : Optional.of("the percentage is not a literal");
    }

    private static Optional<String> typeObstacle(Expression value) {
        return value.dataType() instanceof NumericType && !SparkTypes.isOpaque(value.dataType())
                ? Optional.empty()
                : AggregateTranslator.typeObstacle(value);
    }

    private static List<Aggregate> counted(Expr size, Function<Expr, Term> entries, Function<Term, Output> resolver) {
        return List.of(Aggregate.of(new Counted(
                resolver.apply(new Term.ListTerm(new ListOf(entries.apply(ZERO).type()), size, entries)))));
    }

    /** Spark counts -0.0 apart from 0.0, and then sorts them as equals. */
    private static Term entry(Expr value, Expr count) {
        Expr checked = ArithmeticRules.isFloat(value.type())
                ? Doubt.unless(Expr.test(Logic.NOT, ArithmeticRules.isNegativeZero(value)), Flag.NEGATIVE_ZERO, value)
                : value;
        return Terms.struct(List.of(checked, count));
    }

    private static List<Aggregate> merged(Expr buffer, DataType type, Function<Term, Output> resolver) {
        Expr entryBytes = Constant.ofInt(ValueCounts.entryBytes(type));
        Expr size = NumberCasts.convert(
                Expr.of(
                        Arithmetic.QUOTIENT,
                        Primitive.LONG,
                        Conversion.toLong(Texts.byteCount(buffer)),
                        Conversion.toLong(entryBytes)),
                Primitive.INT,
                ErrorMode.LEGACY);
        StructOf entry = new StructOf(List.of(SparkTypes.carrier(type), Primitive.LONG));
        return counted(
                size,
                index -> {
                    Expr offset = plus(
                            Expr.of(Arithmetic.MULTIPLY, Primitive.INT, index, entryBytes),
                            Constant.ofInt(Integer.BYTES));
                    List<Term> fields = ((Term.StructTerm) UnsafeRowDecoding.rowAt(buffer, offset, entry)).fields();
                    Expr count = NumberCasts.convert((Expr) fields.get(1), Primitive.INT, ErrorMode.TRY);
                    return entry((Expr) fields.get(0), Doubt.unless(Terms.isPresent(count), Flag.OVERFLOW, count));
                },
                resolver);
    }

    private static Term percentiles(PercentileBase function, Term.ListTerm values) {
        Literal given = (Literal) function.percentageExpression();
        Term percentages = Literals.term(given.value(), given.dataType());
        return percentages instanceof Term.ListTerm list
                ? Terms.onlyIf(
                        less(ZERO, list.size()),
                        new Term.ListTerm(
                                list.type(),
                                list.size(),
                                index -> percentile(
                                        function, values, (Expr) list.element().apply(index))))
                : percentile(function, values, (Expr) percentages);
    }

    private static Expr percentile(PercentileBase function, Term.ListTerm values, Expr percentage) {
        Expr total = Counted.totalAt(values, minus(values.size(), ONE));
        UnaryOperator<Expr> ranked = rank -> {
            Expr ascending = function.reverse() ? minus(minus(total, ONE), rank) : rank;
            return Counted.valueAt(
                    values, Loops.countBefore(values.size(), index -> less(ascending, Counted.totalAt(values, index))));
        };
        if (function instanceof PercentileDisc discrete && !discrete.legacyCalculation()) {
            Expr reached = whole(times(NumberCasts.toDouble(total), percentage), RoundingRule.CEILING);
            return NumberCasts.toDouble(ranked.apply(Indexes.greatest(minus(reached, ONE), ZERO)));
        }
        Expr position = times(NumberCasts.toDouble(minus(total, ONE)), percentage);
        Expr lower = whole(position, RoundingRule.FLOOR);
        Expr higher = whole(position, RoundingRule.CEILING);
        Expr low = NumberCasts.toDouble(ranked.apply(lower));
        if (function instanceof PercentileDisc) {
            return low;
        }
        Expr high = NumberCasts.toDouble(ranked.apply(higher));
        Expr past = minus(position, NumberCasts.toDouble(lower));
        Expr between = STEPS_FROM_LOWER
                ? plus(low, times(past, minus(high, low)))
                : plus(times(minus(NumberCasts.toDouble(higher), position), low), times(past, high));
        return ifElse(equal(ranked.apply(lower), ranked.apply(higher)), low, between);
    }

    private static Expr whole(Expr position, RoundingRule rule) {
        return NumberCasts.convert(
                Expr.of(new Rounding(rule, 0), Primitive.LONG, position), Primitive.INT, ErrorMode.LEGACY);
    }

    private static Expr times(Expr left, Expr right) {
        return Expr.of(Arithmetic.MULTIPLY, Primitive.DOUBLE, left, right);
    }

    /** Empty if the function has no order, as always in Spark 3.5. */
    private static Optional<Boolean> isReversed(Mode mode) {
        return Scala.field(mode, "reverseOpt")
                .flatMap(order -> Scala.optional((Option<?>) order))
                .map(Boolean.class::cast);
    }

    /** Of equally frequent values, a reversed order picks the least. */
    private static Term mostFrequent(Mode mode, Term.ListTerm values) {
        Comparison replaces = isReversed(mode).orElseThrow() ? Comparison.GREATER : Comparison.GREATER_OR_EQUAL;
        Term.ListTerm counts = Counted.countsOf(values);
        return Counted.valueAt(
                values,
                Loops.fold(
                        values.size(),
                        ZERO,
                        (index, best) -> ifElse(
                                Expr.test(replaces, Counted.totalAt(counts, index), Counted.totalAt(counts, best)),
                                index,
                                best)));
    }

    private static double medianOf(double one, double other) {
        Percentile median =
                new Percentile(new BoundReference(0, DataTypes.DoubleType, false), Literal$.MODULE$.apply(0.5));
        OpenHashMap<Object, Object> counts = median.createAggregationBuffer();
        counts.update(one, 1L);
        counts.update(other, 1L);
        return (Double) median.eval(counts);
    }
}
