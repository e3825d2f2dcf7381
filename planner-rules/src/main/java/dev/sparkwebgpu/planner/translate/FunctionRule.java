package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.Operation;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.DataType;

/**
 * How one class of Catalyst expression runs on the device. The reference page is made from these.
 *
 * @param method for a call of a Java method, its {@link Invocations#nameOf name}; otherwise empty
 * @param written how users write it, in Markdown; empty for what only Spark's optimizer writes, or another rule names
 * @param children those of an expression's children that become the operands of its {@link Call}
 */
public record FunctionRule<E extends Expression>(
        Class<? extends E> type,
        String method,
        String written,
        Operands operands,
        Function<E, List<Expression>> children,
        List<Condition<E>> conditions,
        BiFunction<E, Call, Term> translator) {
    /** The types that a rule's operands and result may have. */
    public enum Operands {
        SCALAR,
        /** Also arrays, maps and structs. */
        TRANSPARENT,
        /** Any operand type, including the types that a kernel can only pass through. */
        ANY
    }

    /** A limit of a rule. {@code otherwise} is the reason that EXPLAIN shows when the test fails. */
    public record Condition<E>(Predicate<E> test, String otherwise) {}

    public static <E extends Expression> FunctionRule<E> of(
            Class<E> type, String written, BiFunction<E, Call, Term> translator) {
        return new FunctionRule<>(
                type,
                "",
                written,
                Operands.SCALAR,
                expression -> Scala.list(expression.children()),
                List.of(),
                translator);
    }

    /**
     * The rule for a function that Spark replaces by a call of a static method. The owner is a class's simple name, because a class may be absent from some versions of Spark.
     */
    public static FunctionRule<StaticInvoke> ofStatic(
            String owner, String method, String written, BiFunction<StaticInvoke, Call, Term> translator) {
        return new FunctionRule<>(
                StaticInvoke.class,
                owner + "." + method,
                written,
                Operands.SCALAR,
                call -> Scala.list(call.arguments()),
                List.of(),
                translator);
    }

    /** The rule for a function whose form depends on the version of Spark. */
    static FunctionRule<Expression> of(Form form, String written, BiFunction<Expression, Call, Term> translator) {
        return new FunctionRule<>(
                form.type(), form.method(), written, Operands.SCALAR, form.arguments(), List.of(), translator);
    }

    /** The rule for an expression that is just one operation, which raises no error. */
    public static <E extends Expression> FunctionRule<E> plain(Class<E> type, String written, Operation operation) {
        return of(type, written, (expression, call) -> call.apply(operation));
    }

    public FunctionRule<E> over(Operands allowed) {
        return new FunctionRule<>(type, method, written, allowed, children, conditions, translator);
    }

    /** Leaves out the children that the translator reads as literals, or that Spark never evaluates. */
    public FunctionRule<E> taking(Function<E, List<Expression>> some) {
        return new FunctionRule<>(type, method, written, operands, some, conditions, translator);
    }

    public FunctionRule<E> onlyIf(Predicate<E> test, String otherwise) {
        List<Condition<E>> more = new ArrayList<>(conditions);
        more.add(new Condition<>(test, otherwise));
        return new FunctionRule<>(type, method, written, operands, children, List.copyOf(more), translator);
    }

    /** For a function whose kernel grows with its pattern or its schema. The host evaluates a call that is too large by itself. */
    public FunctionRule<E> onlyIfItFits() {
        return onlyIf(expression -> Translator.fitsAlone(this, expression), "it is too large for a kernel");
    }

    List<Expression> childrenOf(Expression expression) {
        return children.apply(type.cast(expression));
    }

    /** Says why this rule does not cover an expression of its class, whatever the operands are made of. */
    Optional<String> obstacle(Expression expression) {
        return Stream.concat(childrenOf(expression).stream(), Stream.of(expression))
                .map(Expression::dataType)
                .filter(dataType -> !allows(dataType))
                .map(dataType -> "the type " + dataType.catalogString() + " is not supported here")
                .findFirst()
                .or(() -> conditions.stream()
                        .filter(condition -> !condition.test().test(type.cast(expression)))
                        .map(Condition::otherwise)
                        .findFirst());
    }

    private boolean allows(DataType dataType) {
        return switch (operands) {
            case SCALAR -> SparkTypes.scalar(dataType).isPresent();

            case TRANSPARENT -> !SparkTypes.isOpaque(dataType);
            case ANY -> true;
        };
    }

    Term translate(Expression expression, Call call) {
        return translator.apply(type.cast(expression), call);
    }
}
