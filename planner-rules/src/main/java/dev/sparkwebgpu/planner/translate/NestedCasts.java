package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Casts of an array to an array, and of a struct to a struct. Each part is cast by a lambda, which gives it the usual rules. */
final class NestedCasts {
    private NestedCasts() {}

    static boolean covers(Cast cast) {
        DataType from = cast.child().dataType();
        DataType to = cast.dataType();
        return !cast.evalMode().equals(EvalMode.TRY())
                && ((from instanceof ArrayType && to instanceof ArrayType)
                        || (from instanceof StructType && to instanceof StructType));
    }

    /** The value, and then a lambda for its elements or for each of its fields. */
    static List<Expression> operandsOf(Cast cast) {
        List<DataType> sources = partsOf(cast.child().dataType());
        List<DataType> targets = partsOf(cast.dataType());
        List<Expression> operands = new ArrayList<>(List.of(cast.child()));
        for (int part = 0; part < sources.size(); part++) {
            NamedLambdaVariable value = new NamedLambdaVariable(
                    "part", sources.get(part), true, NamedExpression.newExprId(), new AtomicReference<>());
            operands.add(new LambdaFunction(
                    Scala.copy(cast, Map.of("child", value, "dataType", targets.get(part))),
                    Scala.seq(List.of(value)),
                    false));
        }
        return operands;
    }

    private static List<DataType> partsOf(DataType type) {
        return type instanceof ArrayType array
                ? List.of(array.elementType())
                : Arrays.stream(((StructType) type).fields())
                        .map(StructField::dataType)
                        .toList();
    }

    static Term translate(Call call) {
        if (call.type() instanceof ListOf) {
            return LambdaRules.transformed(call);
        }
        Term.StructTerm fields = Terms.struct(IntStream.range(0, call.lambdas().size())
                .mapToObj(field -> call.lambdas().get(field).apply(List.of(Terms.field(call.term(0), field))))
                .toList());
        return new Term.StructTerm(
                fields.type(), ArrayLoops.withFlagsOf(fields, call.term(0).witness()), fields.fields());
    }
}
