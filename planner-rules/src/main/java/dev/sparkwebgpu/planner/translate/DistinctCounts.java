package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.equal;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.greatest;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifPresent;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.minus;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.plus;

import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Datum;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Lookup;
import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Bitwise;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Hashing;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.NestedState;
import dev.sparkwebgpu.kernels.op.aggregate.Sketch;
import dev.sparkwebgpu.kernels.op.select.Output;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.util.HyperLogLogPlusPlusHelper$;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;

/** {@code approx_count_distinct}. The sketch and the arithmetic of its estimate are Spark's, and so are the tables of bias. */
record DistinctCounts(HyperLogLogPlusPlus function) implements AggregateRule.ListState {
    // Each word of a sketch is a column of Spark's buffer.
    private static final int MOST_INDEX_BITS = 12;
    private static final int FEWEST_INDEX_BITS = 4;
    private static final long SPARKS_SEED = 42;
    private static final HyperLogLogPlusPlusHelper$ TABLES = HyperLogLogPlusPlusHelper$.MODULE$;
    private static final WgslFunction POWER_OF_HALF = WgslFunction.of("u64(u32(1023 - $0)) << 52u");

    static final AggregateRule<HyperLogLogPlusPlus> RULE = AggregateRule.of(
                    HyperLogLogPlusPlus.class,
                    "`approx_count_distinct`",
                    (function, rows) -> {
                        Expr value = rows.value(function.child());
                        Expr hash = Expr.of(
                                Hashing.XXHASH64,
                                Primitive.LONG,
                                Constant.of(Primitive.LONG, Datum.of(SPARKS_SEED)),
                                value);
                        return updated(
                                function,
                                rows.resolver()
                                        .apply(sketchOf(function).updatesOfHash(ifPresent(List.of(value), hash))));
                    },
                    (function, buffers) -> updated(
                            function,
                            buffers.resolver()
                                    .apply(sketchOf(function)
                                            .updatesOfWords(Terms.list(Sketch.TYPE, buffers.terms())))))
            .unless(function -> SparkTypes.scalar(function.child().dataType()).isEmpty()
                    ? AggregateTranslator.typeObstacle(function.child())
                    : Optional.of("its relative error is below 0.018")
                            .filter(reason -> sketchOf(function).indexBits() > MOST_INDEX_BITS))
            .keeping(DistinctCounts::new);

    private static Sketch sketchOf(HyperLogLogPlusPlus function) {
        return new Sketch(Integer.numberOfTrailingZeros(
                Integer.highestOneBit(function.aggBufferAttributes().size() * Sketch.REGISTERS_PER_WORD)));
    }

    private static List<Aggregate> updated(HyperLogLogPlusPlus function, Output updates) {
        return List.of(Aggregate.of(new NestedState.Sketched(updates, sketchOf(function))));
    }

    @Override
    public ArrayType type() {
        return new ArrayType(DataTypes.LongType, true);
    }

    @Override
    public List<Expression> buffer(Expression list) {
        return IntStream.range(0, sketchOf(function).words())
                .<Expression>mapToObj(word -> new GetArrayItem(list, Literal$.MODULE$.apply(word), false))
                .toList();
    }

    @Override
    public Expression ofRow(Expression counts) {
        return new SketchOfRow(
                new If(
                        counts,
                        function.child(),
                        new Literal(null, function.child().dataType())),
                function.relativeSD());
    }

    @Override
    public boolean isSerialized() {
        return false;
    }

    @Override
    public Term result(Term.ListTerm words) {
        Sketch sketch = sketchOf(function);
        int registers = sketch.registers();
        List<Expr> sums = Loops.fold(Constant.ofInt(registers), List.of(number(0), ZERO), (register, held) -> {
            Expr rank = sketch.rank(words, register);
            return List.of(
                    plus(held.get(0), Expr.of(POWER_OF_HALF, Primitive.DOUBLE, rank)),
                    plus(held.get(1), ifElse(equal(rank, ZERO), ONE, ZERO)));
        });
        Expr raw = apply(Arithmetic.DIVIDE, number(alpha(registers) * registers * registers), sums.get(0));
        Expr linear = lookUp(
                IntStream.rangeClosed(0, registers)
                        .mapToDouble(empty -> registers * Math.log((double) registers / empty))
                        .toArray(),
                sums.get(1));
        int table = sketch.indexBits() - FEWEST_INDEX_BITS;
        Expr countsLinearly = Expr.test(
                Logic.AND,
                less(ZERO, sums.get(1)),
                Expr.test(
                        Logic.NOT,
                        Expr.test(
                                Logic.AND,
                                less(number(TABLES.THRESHOLDS()[table]), linear),
                                less(number(2.5 * registers), raw))));
        Expr estimate = ifElse(
                countsLinearly, linear, ifElse(less(raw, number(5.0 * registers)), minus(raw, bias(raw, table)), raw));
        return Expr.of(Conversion.NUMERIC, Primitive.LONG, plus(estimate, number(0.5)));
    }

    private static double alpha(int registers) {
        return switch (registers) {
            case 16 -> 0.673;
            case 32 -> 0.697;
            case 64 -> 0.709;
            default -> 0.7213 / (1.0 + 1.079 / registers);
        };
    }

    /** The mean bias of the nearest raw estimates in a table. */
    private static Expr bias(Expr raw, int table) {
        double[] estimates = TABLES.RAW_ESTIMATE_DATA()[table];
        double[] biases = TABLES.BIAS_DATA()[table];
        int near = TABLES.K();
        Expr earliest = greatest(minus(placeOf(raw, estimates), Constant.ofInt(near - 1)), ZERO);
        UnaryOperator<Expr> distance = index -> {
            Expr difference = minus(raw, lookUp(estimates, index));
            return apply(Arithmetic.MULTIPLY, difference, difference);
        };
        Expr moves = Loops.firstIndex(Constant.ofInt(estimates.length), moved -> {
            Expr first = plus(earliest, moved);
            return Expr.test(
                    Logic.NOT,
                    Expr.test(
                            Logic.IS_SAME,
                            less(distance.apply(plus(first, Constant.ofInt(near))), distance.apply(first)),
                            Constant.TRUE));
        });
        double[] means = IntStream.range(0, biases.length)
                .mapToDouble(first -> {
                    double[] some = Arrays.copyOfRange(biases, first, Math.min(first + near, biases.length));
                    return Arrays.stream(some).reduce(0, Double::sum) / some.length;
                })
                .toArray();
        return lookUp(means, plus(earliest, moves));
    }

    /** The tables are not quite sorted, so this tries the same places as Java's binary search. */
    private static Expr placeOf(Expr value, double[] table) {
        return Loops.foldUntilFound(
                        Constant.ofInt(Integer.SIZE),
                        List.of(Constant.of(Primitive.INT, null), ZERO, Constant.ofInt(table.length - 1)),
                        (turn, range) -> {
                            Expr low = range.get(1);
                            Expr high = range.get(2);
                            Expr middle = Expr.of(Bitwise.SHIFT_RIGHT, Primitive.INT, plus(low, high), ONE);
                            Expr isBelow = less(lookUp(table, middle), value);
                            Expr found = ifElse(less(high, low), low, (Expr)
                                    Terms.onlyIf(equal(lookUp(table, middle), value), middle));
                            return List.of(
                                    found,
                                    ifElse(isBelow, plus(middle, ONE), low),
                                    ifElse(isBelow, high, minus(middle, ONE)));
                        })
                .get(0);
    }

    private static Expr lookUp(double[] table, Expr index) {
        return Expr.of(
                new Lookup(Arrays.stream(table)
                        .mapToObj(value -> (Constant) number(value).operation())
                        .toList()),
                Primitive.DOUBLE,
                index);
    }

    private static Expr number(double value) {
        return Constant.of(Primitive.DOUBLE, Datum.of(Double.doubleToRawLongBits(value)));
    }

    private static Expr apply(Operation operation, Expr left, Expr right) {
        return Expr.of(operation, Primitive.DOUBLE, left, right);
    }
}
