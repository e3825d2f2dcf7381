package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ColumnType;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.op.join.IndexPlan;
import dev.sparkwebgpu.kernels.op.join.Probe;
import dev.sparkwebgpu.runtime.join.RangeTable;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.spark.TableJoin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import scala.collection.immutable.Seq;

/** Turns a {@link TableJoin} into steps of a stage, and into the plan of its table's index. */
public final class JoinTranslator {
    private final StageTranslator stage;
    private final TableJoin sides;
    private final BaseJoinExec join;
    private final JoinSide table;
    private final int firstColumn;

    JoinTranslator(StageTranslator stage, TableJoin sides) {
        this.stage = stage;
        this.sides = sides;
        join = sides.operator();
        table = JoinSide.tableOf(sides);
        firstColumn = stage.addInputs(StageTranslator.carriersOf(table.output()));
    }

    /** Says why a join of any kind cannot be translated. */
    public static Optional<String> obstacle(BaseJoinExec join) {
        JoinType type = join.joinType();
        if (!(type instanceof InnerLike
                || type instanceof ExistenceJoin
                || isOuter(type)
                || type instanceof LeftSemi$
                || type instanceof LeftAnti$)) {
            return Optional.of("a " + type.sql() + " join is not supported");
        }

        Optional<String> withoutKeys = TableJoin.of((SparkPlan) join).flatMap(JoinTranslator::obstacleWithoutKeys);
        if (withoutKeys.isPresent()) {
            return withoutKeys;
        }
        if (!join.leftKeys().forall(FloatKeys::areNormalized)) {
            return Optional.of("this version of Spark compares these floating-point keys of NOT IN by their bits");
        }
        Stream<Optional<String>> ofKeys = join instanceof BroadcastHashJoinExec broadcast
                ? Stream.concat(
                        Scala.list(broadcast.buildKeys()).stream().map(HostEvaluation::keyObstacle),
                        Scala.list(broadcast.streamedKeys()).stream()
                                .map(key -> Translator.keyTypeObstacle(key)
                                        .or(() -> HostEvaluation.obstacle(broadcast, key))))
                : Stream.of(join.leftKeys(), join.rightKeys())
                        .flatMap(keys -> Scala.list(keys).stream())
                        .map(HostEvaluation::keyObstacle);

        Stream<Optional<String>> ofCondition = Scala.optional(join.condition()).stream()
                .map(condition ->
                        type instanceof InnerLike || sharedInCondition(join).isEmpty()
                                ? HostEvaluation.obstacle((SparkPlan) join, condition)
                                : Translator.obstacle(condition));
        return Blockers.all(Stream.concat(ofKeys, ofCondition));
    }

    private static Optional<String> obstacleWithoutKeys(TableJoin join) {
        boolean isProduct = !join.hasKeys() && !join.isBroadcast();
        if (!isProduct && !join.keepsRowsOfBroadcast()) {
            return Optional.empty();
        }
        // Other operators of Spark's replay these two kinds, and would compute such a part for fewer pairs.
        if (join.operator().condition().isDefined()
                && !sharedInCondition(join.operator()).isEmpty()) {
            return Optional.of("its condition repeats a part that can fail");
        }
        if (isProduct) {
            return Optional.of("nothing reads a column of its right side")
                    .filter(reason -> join.table().output().isEmpty());
        }
        return KeptRows.obstacle(join);
    }

    /** How many columns a join adds to the input of its stage: those of its table, and the index. */
    static int columnsOf(TableJoin join) {
        return ColumnType.flatCount(
                        StageTranslator.carriersOf(JoinSide.tableOf(join).output()))
                + 1;
    }

    static boolean isOuter(JoinType type) {
        return type instanceof LeftOuter$ || type instanceof RightOuter$ || type instanceof FullOuter$;
    }

    /** The stage must have been given all inputs that come before this join's table and its index. */
    void add(int number) {
        List<Expr> keys = JoinSide.streamedKeysOf(sides).stream()
                .flatMap(key -> KeyParts.ofJoinKey(stage.computed(key)).stream())
                .toList();
        Probe equalKeys = new Probe(stage.addInputs(List.of(Primitive.INT)), number, keys, this::keysAt);
        Probe probe = RangeCondition.of(sides)
                .map(range -> searched(equalKeys, range))
                .orElse(equalKeys);
        JoinType type = join.joinType();
        if (type instanceof InnerLike) {
            Expr row = probe.row(stage.fanOut(probe.count(), probe.start()));
            defineAt(row);
            if (join.condition().isDefined()) {
                stage.evaluateShared(sharedInCondition(join));
                stage.keep((Expr) stage.term(join.condition().get()));
            }
        } else if (isOuter(type)) {
            addOuter(probe);
        } else if (type instanceof ExistenceJoin existence) {
            stage.define(Map.of(existence.exists().exprId(), stage.checked(matches(probe))));
        } else if (join instanceof BroadcastHashJoinExec broadcast && broadcast.isNullAwareAntiJoin()) {
            stage.keep(probe.isNotIn(keys.get(0)));
        } else {
            stage.keep(type instanceof LeftSemi$ ? matches(probe) : Expr.test(Logic.NOT, matches(probe)));
        }
    }

    /** Narrows a probe by the two columns that a {@link RangeTable} has after the broadcast's own. */
    private Probe searched(Probe all, RangeCondition range) {
        int own = sides.table().output().size();
        Expr upper = (Expr) stage.inKernels(range.from().greater());
        Expr lower = (Expr) stage.inKernels(range.to().lesser());
        BiFunction<Expr, Integer, Expr> added = (row, column) ->
                at(row, List.of(table.output().get(own + column))).get(0);
        return all.between(
                row -> Expr.test(
                        range.to().orEqual() ? Comparison.LESS_OR_EQUAL : Comparison.LESS, lower, added.apply(row, 0)),
                row -> Expr.test(
                        Conditional.COALESCE,
                        Expr.test(
                                range.from().orEqual() ? Comparison.LESS : Comparison.LESS_OR_EQUAL,
                                upper,
                                added.apply(row, 1)),
                        Constant.TRUE));
    }

    /** An outer join gives one row for a streamed row that has no match. That row's position in the table is -1. */
    private void addOuter(Probe probe) {
        Optional<UnaryOperator<Expr>> condition = condition(probe, false);
        Expr matches = condition.map(probe::anyRow).orElseGet(probe::hasEqualKeys);
        Expr place = stage.fanOut((Expr) Terms.ifElse(matches, probe.count(), Constant.ofInt(1)), (Expr)
                Terms.ifElse(matches, probe.start(), Constant.ofInt(-1)));
        defineAt(probe.row(place));
        condition.ifPresent(isMet -> stage.keep(Expr.test(
                Logic.OR, Expr.test(Comparison.LESS, place, Constant.ofInt(0)), isMet.apply(probe.row(place)))));
    }

    private Expr matches(Probe probe) {
        return condition(probe, true).map(probe::anyRow).orElseGet(probe::hasEqualKeys);
    }

    /**
     * The join's condition at any row of the table.
     *
     * @param untilMet whether Spark stops at a streamed row's first match
     */
    private Optional<UnaryOperator<Expr>> condition(Probe probe, boolean untilMet) {
        return Scala.optional(join.condition()).map(condition -> {
            List<Expression> shared = sharedInCondition(join);
            return shared.isEmpty() && HostEvaluation.isLikely(condition)
                    ? stage.overMatches(condition, new HostCalls.Matches(probe, this::defineAt, untilMet))
                    : row -> Terms.after(
                            at(row, shared), at(row, List.of(condition)).get(0));
        });
    }

    /** Outside generated code, Spark computes a condition's repeated parts first, even from inside a branch. */
    private static List<Expression> sharedInCondition(BaseJoinExec join) {
        return SparkEvaluationOrder.isWholeStage((SparkPlan) join)
                ? List.of()
                : SparkEvaluationOrder.sharedFallible(List.of(join.condition().get()));
    }

    private List<Expr> keysAt(Expr row) {
        defineAt(row);
        return Scala.list(table.keys()).stream()
                .flatMap(key -> KeyParts.ofJoinKey(stage.inKernels(key)).stream())
                .toList();
    }

    private List<Expr> at(Expr row, List<Expression> expressions) {
        defineAt(row);
        return expressions.stream()
                .map(expression -> stage.inKernels(expression).witness())
                .toList();
    }

    private void defineAt(Expr row) {
        stage.define(Translator.inputs(table.output(), firstColumn, row));
    }

    public static IndexPlan index(TableJoin join) {
        JoinSide side = JoinSide.tableOf(join);
        List<Attribute> table = side.output();
        List<Integer> columns = IntStream.range(0, table.size())
                // An index needs a column to count its rows by, though the key of a Cartesian product reads none.
                .filter(column -> side.keys()
                        .exists(key -> (key.foldable() && !join.hasKeys())
                                ? column == 0
                                : key.references().contains(table.get(column))))
                .boxed()
                .toList();
        List<Attribute> read = columns.stream().map(table::get).toList();
        JoinType type = join.operator().joinType();
        boolean listsMatches = join.operator().condition().isDefined() || type instanceof InnerLike || isOuter(type);
        return new IndexPlan(columns, StageTranslator.carriersOf(read), keysOver(read, side.keys()), listsMatches);
    }

    /** Translates join keys for a batch that has these columns. */
    public static List<Expr> keysOver(List<Attribute> columns, Seq<Expression> keys) {
        StageTranslator alone = new StageTranslator(columns, true);
        return Scala.list(keys).stream()
                .flatMap(key -> KeyParts.ofJoinKey(alone.term(key)).stream())
                .toList();
    }
}
