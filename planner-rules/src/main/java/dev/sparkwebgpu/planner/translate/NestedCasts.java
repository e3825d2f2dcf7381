package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Casts of an array, a map or a struct to another. Each part is cast by a lambda, which gives it the usual rules. */
final class NestedCasts {
    private NestedCasts() {}

    static boolean covers(Cast cast) {
        DataType from = cast.child().dataType();
        DataType to = cast.dataType();
        return !cast.evalMode().equals(EvalMode.TRY())
                && ((from instanceof ArrayType && to instanceof ArrayType)
                        || (from instanceof MapType && to instanceof MapType)
                        || (from instanceof StructType && to instanceof StructType));
    }

    /** The value, and then a lambda for its elements, for its keys and its values, or for each of its fields. */
    static List<Expression> operandsOf(Cast cast) {
        List<DataType> sources = partsOf(cast.child().dataType());
        List<DataType> targets = partsOf(cast.dataType());
        List<Expression> operands = new ArrayList<>(List.of(cast.child()));
        for (int part = 0; part < sources.size(); part++) {
            DataType target = targets.get(part);
            operands.add(LambdaRules.lambda(
                    sources.get(part), value -> Scala.copy(cast, Map.of("child", value, "dataType", target))));
        }
        return operands;
    }

    private static List<DataType> partsOf(DataType type) {
        if (type instanceof MapType map) {
            return List.of(map.keyType(), map.valueType());
        }
        return type instanceof ArrayType array
                ? List.of(array.elementType())
                : Arrays.stream(((StructType) type).fields())
                        .map(StructField::dataType)
                        .toList();
    }

    private static Term.StructTerm fieldsOf(Term struct, Call call) {
        return Terms.struct(IntStream.range(0, call.lambdas().size())
                .mapToObj(field -> call.lambdas().get(field).apply(List.of(Terms.field(struct, field))))
                .toList());
    }

    static Term translate(Call call) {
        if (call.type() instanceof ListOf list) {
            return list.isMap()
                    ? ArrayLoops.eager(
                            list,
                            call.list(0).size(),
                            index -> fieldsOf(
                                    Indexes.source(call.term(0)).element().apply(index), call))
                    : LambdaRules.transformed(call);
        }
        Term.StructTerm fields = fieldsOf(call.term(0), call);
        return new Term.StructTerm(
                fields.type(), ArrayLoops.withFlagsOf(fields, call.term(0).witness()), fields.fields());
    }
}
