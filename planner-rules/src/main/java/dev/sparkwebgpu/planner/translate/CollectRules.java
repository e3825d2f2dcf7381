package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ONE;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.equal;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifElse;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.ifPresent;
import static dev.sparkwebgpu.kernels.expr.function.Indexes.less;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.WgslFunction;
import dev.sparkwebgpu.kernels.expr.function.Hashing;
import dev.sparkwebgpu.kernels.expr.function.UnsafeRowDecoding;
import dev.sparkwebgpu.kernels.expr.loop.IndexList;
import dev.sparkwebgpu.kernels.expr.loop.Loops;
import dev.sparkwebgpu.kernels.op.aggregate.Aggregate;
import dev.sparkwebgpu.kernels.op.aggregate.NestedState;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.SparkVersion;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.ArrayFilter;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.ListAgg;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;

/** {@code collect_list}, {@code collect_set} and {@code listagg}. Spark's buffer is the bytes of a row whose only field is the array. */
final class CollectRules {

    private static final int MOST_SORTED = 1024;
    private static final int SPARKS_SEED = 42;
    private static final WgslFunction HASH_OF_LONG =
            WgslFunction.of("i32($0) ^ select(i32($0 >> 32u), 0, i64_of_i32(i32($0)) == $0)");
    private static final WgslFunction SPREAD = WgslFunction.of("$0 ^ i32(bitcast<u32>($0) >> 16u)");
    // A table has 16 buckets or more, and doubles when it becomes three quarters full.
    private static final WgslFunction BUCKET =
            WgslFunction.of("$0 & ((2 << firstLeadingBit(u32(max($1 * 4 / 3, 8)))) - 1)");

    static final List<AggregateRule<?>> ALL = List.of(
            rule(
                    CollectList.class,
                    "`collect_list`, `array_agg`",
                    list -> new State(list.child(), false, values -> values)),
            rule(
                    CollectSet.class,
                    "`collect_set`",
                    set -> new State(set.child(), true, CollectRules::inOrderOfHashSet)),
            rule(
                    ListAgg.class,
                    "`listagg`, `string_agg`",
                    join -> new State(JoinedValues.entryOf(join), false, values -> JoinedValues.of(join, values))));

    private record State(Expression value, boolean distinct, Function<Term.ListTerm, Term> evaluation)
            implements AggregateRule.ListState {
        @Override
        public ArrayType type() {
            return new ArrayType(value.dataType(), true);
        }

        @Override
        public List<Expression> buffer(Expression list) {
            return List.of(new UnsafeRowBytes(Scala.seq(List.of(list))));
        }

        @Override
        public Expression ofRow(Expression counts) {
            Expression alone = new CreateArray(Scala.seq(List.of(value)));
            Expression present = new ArrayFilter(alone, LambdaRules.lambda(value.dataType(), IsNotNull::new));
            return new If(counts, present, new Literal(new GenericArrayData(new Object[0]), alone.dataType()));
        }

        @Override
        public boolean isSerialized() {
            return true;
        }

        @Override
        public Optional<String> resultObstacle() {
            return distinct && !(SparkTypes.carrier(value.dataType()) instanceof Primitive)
                    ? Optional.of("only Spark knows its order for a set of "
                            + value.dataType().catalogString())
                    : Optional.empty();
        }

        @Override
        public Term result(Term.ListTerm list) {
            return evaluation.apply(list);
        }
    }

    private CollectRules() {}

    private static <F extends AggregateFunction> AggregateRule<F> rule(
            Class<F> type, String written, Function<F, State> stateOf) {
        return AggregateRule.of(
                        type,
                        written,
                        (function, rows) -> {
                            State state = stateOf.apply(function);
                            Term value = rows.term(state.value());
                            Term.ListTerm alone = new Term.ListTerm(
                                    new ListOf(value.type()), ifPresent(List.of(value), ONE), index -> value);
                            return List.of(
                                    Aggregate.of(NestedState.Collected.of(alone, state.distinct(), rows.resolver())));
                        },
                        (function, buffers) -> {
                            State state = stateOf.apply(function);
                            Term list = UnsafeRowDecoding.onlyField(buffers.get(0), SparkTypes.carrier(state.type()));
                            return List.of(Aggregate.of(NestedState.Collected.of(
                                    (Term.ListTerm) list, state.distinct(), buffers.resolver())));
                        })
                .unless(function -> obstacle(function, stateOf.apply(function)))
                .keeping(stateOf::apply);
    }

    /** In a set, Spark's equality of floats depends on its version, and it stores a binary value in another form. */
    private static Optional<String> obstacle(AggregateFunction function, State state) {
        if (Scala.field(function, "ignoreNulls").equals(Optional.of(false))) {
            return Optional.of("RESPECT NULLS is not supported");
        }
        if (function instanceof ListAgg join && !(join.delimiter() instanceof Literal)) {
            return Optional.of("the delimiter is not a literal");
        }
        if (state.distinct() && !SparkVersion.SETS_ARE_ORDERED_BY_HASH) {
            return Optional.of("only this version of Spark knows its order for a set");
        }
        DataType type = state.value().dataType();
        return SparkTypes.isOpaque(type)
                        || (state.distinct()
                                && (SparkTypes.hasFloat(type) || type.existsRecursively(BinaryType.class::isInstance)))
                ? AggregateTranslator.typeObstacle(state.value())
                : Optional.empty();
    }

    /**
     * Spark gives a set in the order of Scala's hash table, whose size follows the largest part that was merged into it. Past
     * 11 values that depends on how the input was split, so a large set may stay unsorted.
     */
    private static Term inOrderOfHashSet(Term.ListTerm list) {
        UnaryOperator<Expr> hash = index ->
                Expr.of(SPREAD, Primitive.INT, hashOf((Expr) list.element().apply(index)));
        UnaryOperator<Expr> bucket = index -> Expr.of(BUCKET, Primitive.INT, hash.apply(index), list.size());
        Expr isSorted = less(list.size(), Constant.ofInt(MOST_SORTED));
        Expr order = Loops.sortedIndexes(
                ifElse(isSorted, list.size(), ZERO),
                (one, other) -> ifElse(
                        equal(bucket.apply(one), bucket.apply(other)),
                        less(hash.apply(one), hash.apply(other)),
                        less(bucket.apply(one), bucket.apply(other))));
        return new Term.ListTerm(
                list.type(),
                list.size(),
                place -> list.element().apply(ifElse(isSorted, IndexList.at(order, place), place)));
    }

    private static Expr hashOf(Expr value) {
        return switch (value.type().register()) {
            case TEXT -> Expr.of(Hashing.MURMUR3, Primitive.INT, Constant.ofInt(SPARKS_SEED), value);
            case LONG -> Expr.of(HASH_OF_LONG, Primitive.INT, value);
            case BOOL -> ifElse(value, Constant.ofInt(Boolean.hashCode(true)), Constant.ofInt(Boolean.hashCode(false)));
            default -> value;
        };
    }
}
