package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;

/**
 * How the calls of a function appear in an optimized plan.
 *
 * @param method for a call of a Java method, its {@link Invocations#nameOf name}; otherwise empty
 */
record Form(Class<? extends Expression> type, String method, Function<Expression, List<Expression>> arguments) {
    static Form of(Class<? extends Expression> type) {
        return new Form(type, "", call -> Scala.list(call.children()));
    }

    static Form ofStatic(String owner, String method) {
        return new Form(
                StaticInvoke.class, owner + "." + method, call -> Scala.list(((StaticInvoke) call).arguments()));
    }

    /** A call of an object that evaluates the function. That object is not an argument. */
    static Form ofEvaluator(String evaluator) {
        return new Form(Invoke.class, evaluator + ".evaluate", call -> Scala.list(((Invoke) call).arguments()));
    }

    Expression argument(Expression call, int index) {
        return arguments.apply(call).get(index);
    }
}
