package dev.sparkwebgpu.runtime.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.jspecify.annotations.Nullable;

/** An interpreted expression written in Java. Like {@link JavaPlan}, it supplies the methods that Scala generates for a case class. */
public abstract class JavaExpression extends Expression implements CodegenFallback, Serializable {
    private static final long serialVersionUID = 1L;

    /** The arguments of the only public constructor, in order. */
    protected abstract List<Object> arguments();

    @Override
    public final ExprCode doGenCode(CodegenContext context, ExprCode result) {
        return CodegenFallback.super.doGenCode(context, result);
    }

    @Override
    public final int productArity() {
        return arguments().size();
    }

    @Override
    public final Object productElement(int index) {
        return arguments().get(index);
    }

    @Override
    public final boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof JavaExpression that
                && canEqual(that)
                && arguments().equals(that.arguments());
    }

    @Override
    public final int hashCode() {
        return arguments().hashCode();
    }
}
