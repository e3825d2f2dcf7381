package dev.sparkwebgpu.planner.translate;

import static dev.sparkwebgpu.kernels.expr.function.Indexes.ZERO;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.expr.Comparison;
import dev.sparkwebgpu.kernels.expr.Conditional;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.ErrorMode;
import dev.sparkwebgpu.kernels.expr.Expr;
import dev.sparkwebgpu.kernels.expr.Logic;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Arithmetic;
import dev.sparkwebgpu.kernels.expr.function.Conversion;
import dev.sparkwebgpu.kernels.expr.function.Failure;
import dev.sparkwebgpu.planner.translate.FunctionRule.Operands;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.StringSplitSQL;

/** Arrays and structs. */
final class NestedRules {

    static final List<FunctionRule<?>> ALL = Stream.<FunctionRule<?>>of(
                    FunctionRule.of(
                            CreateArray.class,
                            "`array`",
                            (create, call) -> Terms.list((ListOf) call.type(), call.operands())),
                    FunctionRule.of(
                            Size.class,
                            "`size`, `array_size`",
                            (size, call) -> size.legacySizeOfNull()
                                    ? call.applyTo(
                                            Conditional.COALESCE,
                                            ErrorMode.LEGACY,
                                            call.list(0).size(),
                                            Constant.ofInt(-1))
                                    : call.list(0).size()),
                    FunctionRule.of(GetArrayItem.class, "`a[i]`, `get`", NestedRules::item),
                    FunctionRule.of(ElementAt.class, "`element_at`, `try_element_at`", NestedRules::elementAtOrDefault)
                            .onlyIf(
                                    element -> element.defaultValueOutOfBound().isEmpty()
                                            || element.left() instanceof StringSplitSQL,
                                    "it has a default value"),
                    FunctionRule.of(
                            CreateNamedStruct.class,
                            "`struct`, `named_struct`",
                            (create, call) -> Terms.struct(
                                    IntStream.range(0, call.operands().size() / 2)
                                            .mapToObj(field -> call.term(2 * field + 1))
                                            .toList())),
                    FunctionRule.of(
                            GetStructField.class, "`s.field`", (get, call) -> Terms.field(call.term(0), get.ordinal())),
                    FunctionRule.of(
                            GetArrayStructFields.class,
                            "`a.field` of an array of structs",
                            (get, call) -> new Term.ListTerm(
                                    (ListOf) call.type(),
                                    call.list(0).size(),
                                    index -> Terms.field(call.list(0).element().apply(index), get.ordinal()))))
            .<FunctionRule<?>>map(rule -> rule.over(Operands.TRANSPARENT))
            .toList();

    private NestedRules() {}

    private static Term item(GetArrayItem item, Call call) {
        Expr index = call.scalar(1);
        Expr asInt = index.type() == Primitive.INT ? index : Expr.of(Conversion.NUMERIC, Primitive.INT, index);
        return element(call.list(0), asInt, item.failOnError(), item);
    }

    /** Spark gives a default only to the fields of {@code split_part}, which are never null. */
    private static Term elementAtOrDefault(ElementAt element, Call call) {
        if (call.list(0).type().isMap()) {
            return MapRules.valueOf(call.list(0), call.term(1));
        }
        Term found = elementAt(element, call);
        if (element.defaultValueOutOfBound().isEmpty()) {
            return found;
        }
        Expr operandsArePresent = Expr.test(Logic.AND, Terms.isPresent(call.term(0)), Terms.isPresent(call.term(1)));
        Literal fallback = element.defaultValueOutOfBound().get();
        return call.applyTo(Conditional.COALESCE, ErrorMode.LEGACY, (Expr) found, (Expr)
                Terms.onlyIf(operandsArePresent, Literals.term(fallback.value(), fallback.dataType())));
    }

    private static Term elementAt(ElementAt element, Call call) {
        Term.ListTerm list = call.list(0);
        Expr position = call.scalar(1);
        OptionalInt known = Constant.intValue(position);
        if (known.orElse(0) > 0) {
            return element(list, Constant.ofInt(known.getAsInt() - 1), element.failOnError(), element);
        }
        Expr index = Expr.of(Arithmetic.ADD, Primitive.INT, position, (Expr)
                Terms.ifElse(Expr.test(Comparison.LESS, position, ZERO), list.size(), Constant.ofInt(-1)));
        // Position 0 is an error in any mode, and so is the smallest int, whose magnitude Spark takes for negative.
        Expr isBad = Expr.test(
                Logic.AND,
                Terms.isPresent(list),
                Expr.test(Comparison.LESS_OR_EQUAL, Expr.of(Arithmetic.ABS, Primitive.INT, position), ZERO));
        boolean knownToBeGood = known.orElse(0) < 0 && known.getAsInt() > Integer.MIN_VALUE;
        return element(list, knownToBeGood ? index : Failure.when(isBad, index), element.failOnError(), element);
    }

    private static Term element(Term.ListTerm list, Expr index, boolean failsOutside, Expression access) {
        Expr size = list.size();
        // The size comes first, so that the errors of computing the list always count.
        Expr inside = Expr.test(
                Logic.AND,
                Expr.test(Comparison.LESS, index, size),
                Expr.test(Comparison.GREATER_OR_EQUAL, index, ZERO));
        Expr outside = Expr.test(Logic.AND, Terms.isPresent(list), Expr.test(Logic.NOT, inside));
        Expr checked = failsOutside ? Failure.when(outside, inside) : inside;
        if (!access.nullable() && access.children().exists(Expression::nullable)) {
            // Spark wrongly takes this to be never null, and then reads whatever a null operand holds.
            checked = Failure.when(
                    Expr.test(Logic.OR, Expr.test(Logic.IS_NULL, size), Expr.test(Logic.IS_NULL, index)), checked);
        }
        return Terms.onlyIf(checked, list.element().apply(index));
    }
}
