package dev.sparkwebgpu.runtime.python;

import dev.sparkwebgpu.runtime.spark.PythonVersions;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.python.ChainedPythonFunctions;
import org.apache.spark.api.python.PythonFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.execution.python.ArrowEvalPythonExec;
import org.apache.spark.sql.execution.python.EvalPythonExec.ArgumentMetadata;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.Tuple2;

/**
 * The UDFs of one of Spark's operators, as a Python worker is told of them.
 *
 * @param functions for each result, the functions to apply from the inside out, and the result's id
 * @param arguments for each result, its arguments by their numbers among the {@link #argumentsOf distinct ones}
 */
public record PythonCalls(
        List<Tuple2<ChainedPythonFunctions, Object>> functions,
        List<List<ArgumentMetadata>> arguments,
        StructType schema)
        implements Serializable {

    public static PythonCalls of(ArrowEvalPythonExec operator) {
        List<Expression> distinct = argumentsOf(operator);
        List<Tuple2<ChainedPythonFunctions, Object>> functions = new ArrayList<>();
        List<List<ArgumentMetadata>> arguments = new ArrayList<>();
        for (PythonUDF udf : Scala.list(operator.udfs())) {
            List<PythonUDF> nested = fromInside(udf);
            List<PythonFunction> chain = nested.stream().map(PythonUDF::func).toList();
            functions.add(new Tuple2<>(
                    new ChainedPythonFunctions(Scala.seq(chain)), udf.resultId().id()));
            arguments.add(Scala.list(nested.get(0).children()).stream()
                    .map(argument -> PythonVersions.argument(
                            indexOf(valueOf(argument), distinct),
                            argument instanceof NamedArgumentExpression named
                                    ? Option.apply(named.key())
                                    : Option.empty()))
                    .toList());
        }
        StructType schema = new StructType();
        for (Expression argument : distinct) {
            schema = schema.add("_" + schema.size(), argument.dataType());
        }
        return new PythonCalls(functions, arguments, schema);
    }

    /** The distinct values that the operator's functions take. */
    public static List<Expression> argumentsOf(ArrowEvalPythonExec operator) {
        List<Expression> distinct = new ArrayList<>();
        for (PythonUDF udf : Scala.list(operator.udfs())) {
            for (Expression argument : Scala.list(fromInside(udf).get(0).children())) {
                if (indexOf(valueOf(argument), distinct) < 0) {
                    distinct.add(valueOf(argument));
                }
            }
        }
        return distinct;
    }

    /** In {@code f(g(x))}, Python applies both functions. */
    private static List<PythonUDF> fromInside(PythonUDF udf) {
        List<PythonUDF> nested = udf.children().size() == 1 && udf.children().head() instanceof PythonUDF inner
                ? fromInside(inner)
                : new ArrayList<>();
        nested.add(udf);
        return nested;
    }

    private static Expression valueOf(Expression argument) {
        return argument instanceof NamedArgumentExpression named ? named.value() : argument;
    }

    private static int indexOf(Expression value, List<Expression> values) {
        return IntStream.range(0, values.size())
                .filter(index -> values.get(index).semanticEquals(value))
                .findFirst()
                .orElse(-1);
    }

    ArgumentMetadata[][] argumentArrays() {
        return arguments.stream()
                .map(call -> call.toArray(ArgumentMetadata[]::new))
                .toArray(ArgumentMetadata[][]::new);
    }
}
