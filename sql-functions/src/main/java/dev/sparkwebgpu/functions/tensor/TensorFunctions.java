package dev.sparkwebgpu.functions.tensor;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkRuntimeException;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.Seq;

/** Registers the tensor functions with a session, and reports invalid calls during analysis. */
public final class TensorFunctions {
    private TensorFunctions() {}

    public static void inject(SparkSessionExtensions extensions) {
        inject(extensions, TensorTranspose.class, TensorTranspose.NAME, 2, TensorTranspose::new, """
                _FUNC_(values, shape, perm) - Reorders the axes of a flat row-major array: axis i of the result is axis perm[i].
                _FUNC_(nested, perm) - The same for nested arrays.""");
        inject(extensions, TensorWhere.class, TensorWhere.NAME, 3, TensorWhere::widening, """
                _FUNC_(condition, a, b) - Takes the elements of nested arrays from a where the condition is true or at least 1, else from b.
                _FUNC_(condition, a, b, shape) - The same for flat row-major arrays.""");
    }

    /**
     * Registers a function that takes {@code arity} arguments for nested arrays, and one more, the shape, for flat
     * arrays.
     */
    private static <T extends TensorFunction> void inject(
            SparkSessionExtensions extensions,
            Class<T> type,
            String name,
            int arity,
            Function<Seq<Expression>, T> constructor,
            String usage) {
        ExpressionInfo info =
                new ExpressionInfo(type.getName(), null, name, usage, "", "", "", "array_funcs", "", "", "");
        Function1<Seq<Expression>, Expression> builder = arguments -> build(name, arity, constructor, arguments);
        extensions.injectFunction(new Tuple3<>(new FunctionIdentifier(name), info, builder));
    }

    private static <T extends TensorFunction> T build(
            String name, int arity, Function<Seq<Expression>, T> constructor, Seq<Expression> arguments) {
        if (arguments.size() != arity && arguments.size() != arity + 1) {
            throw analysisError(
                    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                    Map.of(
                            "functionName",
                            "`" + name + "`",
                            "expectedNum",
                            List.of(arity, arity + 1).toString(),
                            "actualNum",
                            Integer.toString(arguments.size()),
                            "docroot",
                            "https://spark.apache.org/docs/latest"));
        }
        try {
            T function = constructor.apply(arguments);
            function.check();
            return function;
        } catch (SparkRuntimeException invalid) {
            throw analysisError(invalid.getCondition(), invalid.getMessageParameters());
        }
    }

    private static RuntimeException analysisError(String condition, Map<String, String> parameters) {
        // AnalysisException is a checked exception in Java, and a Scala function cannot declare one.
        return ExceptionUtils.rethrow(new AnalysisException(condition, Scala.map(parameters)));
    }
}
