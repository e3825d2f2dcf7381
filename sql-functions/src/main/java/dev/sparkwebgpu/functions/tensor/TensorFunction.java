package dev.sparkwebgpu.functions.tensor;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.Block;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * A Catalyst expression that evaluates all its arguments and passes them to {@link #compute}. Its generated code does
 * the same.
 */
public abstract class TensorFunction extends Expression implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Seq<Expression> arguments;

    TensorFunction(Seq<Expression> arguments) {
        this.arguments = arguments;
    }

    /** Computes the function from the values of its arguments, in Catalyst's internal form. */
    public abstract @Nullable ArrayData compute(@Nullable Object[] values);

    /** Throws if the types of the arguments, or the values of the constant arguments, are invalid. */
    abstract void check();

    final Expression argument(int index) {
        return arguments.apply(index);
    }

    /** The value of an array argument, or empty if the argument is null or not constant. */
    final Optional<ArrayData> constant(int index) {
        Expression argument = argument(index);
        return Optional.ofNullable(argument.foldable() ? (ArrayData) argument.eval(null) : null);
    }

    @Override
    public final @Nullable Object eval(InternalRow row) {
        Object[] values = new Object[arguments.size()];
        Arrays.setAll(values, index -> argument(index).eval(row));
        return compute(values);
    }

    @Override
    public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
        String values = context.freshName("values");
        Block code = block("Object[] " + values + " = new Object[" + arguments.size() + "];");
        for (int index = 0; index < arguments.size(); index++) {
            ExprCode argument = argument(index).genCode(context);
            code = code.$plus(argument.code())
                    .$plus(block("if (!" + argument.isNull() + ") { " + values + "[" + index + "] = " + argument.value()
                            + "; }"));
        }
        String function = context.addReferenceObj("function", this, TensorFunction.class.getName());
        result.code_$eq(code.$plus(block("ArrayData %1$s = %2$s.compute(%3$s);\nboolean %4$s = %1$s == null;"
                .formatted(result.value(), function, values, result.isNull()))));
        return result;
    }

    private static Block block(String code) {
        return new CodeBlock(Scala.seq(List.of(code)), Scala.seq(List.of()));
    }

    @Override
    public final boolean foldable() {
        return arguments.forall(Expression::foldable);
    }

    @Override
    public final Seq<Expression> children() {
        return arguments;
    }

    @Override
    public final int productArity() {
        return 1;
    }

    @Override
    public final Object productElement(int index) {
        return List.of(arguments).get(index);
    }

    @Override
    public final boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof TensorFunction that && canEqual(that) && arguments.equals(that.arguments);
    }

    @Override
    public final int hashCode() {
        return Objects.hash(prettyName(), arguments);
    }
}
