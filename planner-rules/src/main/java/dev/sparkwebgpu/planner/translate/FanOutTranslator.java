package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Requirement;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Explode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.catalyst.expressions.PosExplode;
import org.apache.spark.sql.catalyst.expressions.Stack;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.types.DataType;

/** Turns {@code Expand} and {@code Generate} into a fan-out of a stage, and gives the terms of their new columns. */
final class FanOutTranslator {
    private static final Expr ONE = Constant.ofInt(1);

    private final StageTranslator stage;

    FanOutTranslator(StageTranslator stage) {
        this.stage = stage;
    }

    static Optional<String> obstacle(GenerateExec generate) {
        Expression generator = (Expression) generate.generator();
        return Blockers.all(Stream.concat(
                Stream.of(generatorObstacle(generator)),
                Scala.list(generator.children()).stream().map(operand -> HostEvaluation.obstacle(generate, operand))));
    }

    private static Optional<String> generatorObstacle(Expression generator) {
        if (generator instanceof JsonTuple tuple) {
            return JsonRules.tupleObstacle(tuple);
        }
        if (!(generator instanceof Stack
                || generator instanceof Explode
                || generator instanceof PosExplode
                || generator instanceof Inline)) {
            return Optional.of(generator.prettyName() + " is not supported");
        }
        DataType first = generator.children().head().dataType();
        return SparkTypes.isOpaque(first)
                ? Optional.of(generator.prettyName() + ": the type " + first.catalogString() + " is not supported here")
                : Optional.empty();
    }

    List<Term> generated(GenerateExec generate) {
        if (generate.generator() instanceof JsonTuple tuple) {
            stage.evaluateShared(List.of(tuple.children().head()));
            return IntStream.range(0, tuple.children().size() - 1)
                    .mapToObj(field -> stage.term(new JsonTupleField(tuple.children(), field)))
                    .toList();
        }
        return generate.generator() instanceof Stack stack ? stack(stack, generate) : explode(generate);
    }

    private List<Term> stack(Stack stack, GenerateExec generate) {
        List<Expression> operands = Scala.list(stack.children());
        List<Term> values = operands.stream().skip(1).map(stage::computed).toList();
        List<Attribute> columns = Scala.list(generate.generatorOutput());
        int count = (Integer) operands.get(0).eval(InternalRow.empty());
        // All rows after the last value hold only nulls, so they are translated once.
        int distinct = (int) Math.min(count, Sizes.ceilDiv(values.size(), columns.size()) + 1);
        Expr position = stage.fanOut(Constant.ofInt(count));
        Expr row = distinct == count
                ? position
                : Expr.of(Conditional.LEAST, Primitive.INT, position, Constant.ofInt(distinct - 1));
        return columnsOf(
                row,
                distinct,
                columns.size(),
                (at, column) -> at * columns.size() + column < values.size()
                        ? values.get(at * columns.size() + column)
                        : Terms.nullOf(SparkTypes.carrier(columns.get(column).dataType())));
    }

    List<Term> expanded(ExpandExec expand) {
        List<List<Term>> rows = Scala.list(expand.projections()).stream()
                .map(row -> Scala.list(row).stream().map(stage::term).toList())
                .toList();
        Expr position = stage.fanOut(Constant.ofInt(rows.size()));
        return columnsOf(
                position,
                rows.size(),
                rows.get(0).size(),
                (row, column) -> rows.get(row).get(column));
    }

    private List<Term> columnsOf(Expr row, int rows, int columns, BiFunction<Integer, Integer, Term> cell) {
        return IntStream.range(0, columns)
                .mapToObj(column -> stage.checked(Terms.choose(
                        row,
                        IntStream.range(0, rows)
                                .mapToObj(at -> cell.apply(at, column))
                                .toList())))
                .toList();
    }

    private List<Term> explode(GenerateExec generate) {
        Expression generator = (Expression) generate.generator();
        Term.ListTerm list = (Term.ListTerm) stage.term(generator.children().head());
        Expr position = stage.fanOut(
                generate.outer() ? Expr.of(Conditional.GREATEST, Primitive.INT, list.size(), ONE) : list.size());
        Term element = Requirement.assumed(list.element().apply(position));
        List<Term> columns = new ArrayList<>(generator instanceof PosExplode ? List.of(position) : List.of());
        if (generator instanceof Inline || list.type().isMap()) {
            IntStream.range(0, element.type().children().size())
                    .forEach(field -> columns.add(Terms.field(element, field)));
        } else {
            columns.add(element);
        }
        Expr exists = Expr.test(Comparison.LESS, position, Requirement.assumed(list.size()));
        return generate.outer()
                ? columns.stream().map(column -> Terms.onlyIf(exists, column)).toList()
                : columns;
    }
}
