package dev.sparkwebgpu.planner.translate;

import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.ObjectType;

/** Spark's optimizer replaces many functions by calls of Java methods. This tells those calls apart. */
final class Invocations {
    private Invocations() {}

    /** The simple name of the class and the name of the method, or an empty string for any other expression. */
    static String nameOf(Expression expression) {
        if (expression instanceof StaticInvoke call) {
            return nameOf(call.staticObject(), call.functionName());
        }
        return expression instanceof Invoke call && call.targetObject().dataType() instanceof ObjectType target
                ? nameOf(target.cls(), call.functionName())
                : "";
    }

    /** A class outside Spark keeps its package, so that a catalog's function never takes the rule of one of Spark's. */
    private static String nameOf(Class<?> owner, String method) {
        boolean isSparks = owner.getName().startsWith("org.apache.spark.");
        return (isSparks ? owner.getSimpleName().replace("$", "") : owner.getName()) + "." + method;
    }
}
