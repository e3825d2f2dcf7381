package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.types.DataType;

/**
 * The columns in which a stage holds its groups: the {@link KeyParts} of each key, each key that holds an array, and then
 * each function's buffer, or the list that stands for it.
 *
 * @param keys Spark's keys, as expressions over those columns
 * @param ofFunctions each function's own columns
 */
public record GroupStates(
        List<Attribute> columns,
        List<Expression> keys,
        List<Aggregation.Applied> functions,
        List<List<Attribute>> ofFunctions) {
    public static GroupStates of(Aggregation aggregation) {
        List<Attribute> columns = new ArrayList<>();
        List<Attribute> whole = new ArrayList<>();
        List<Expression> keys = new ArrayList<>();
        for (Expression key : aggregation.keys()) {
            List<Attribute> parts = columnsOf(KeyParts.typesOf(key.dataType()));
            columns.addAll(parts);
            if (SparkTypes.hasElements(key.dataType())) {
                whole.addAll(columnsOf(List.of(key.dataType())));
                keys.add(whole.get(whole.size() - 1));
            } else {
                keys.add(KeyParts.assembled(key.dataType(), parts.iterator()));
            }
        }
        columns.addAll(whole);
        List<List<Attribute>> ofFunctions = aggregation.functions().stream()
                .map(applied -> columnsOf(applied.list()
                        .map(list -> List.<DataType>of(list.type()))
                        .orElseGet(() -> Scala.list(applied.function().aggBufferAttributes()).stream()
                                .map(Expression::dataType)
                                .toList())))
                .toList();
        ofFunctions.forEach(columns::addAll);
        return new GroupStates(columns, keys, aggregation.functions(), ofFunctions);
    }

    private static List<Attribute> columnsOf(List<DataType> types) {
        return types.stream()
                .map(type -> Chains.alias(new Literal(null, type), "state", NamedExpression.newExprId())
                        .toAttribute())
                .toList();
    }

    /** Spark's {@link Aggregation#bufferColumns}. With {@code leavesLists}, a list stands where the host is to write its bytes. */
    List<Expression> buffers(boolean leavesLists) {
        List<Expression> buffers = new ArrayList<>(keys);
        for (int index = 0; index < functions.size(); index++) {
            List<Attribute> own = ofFunctions.get(index);
            buffers.addAll(functions
                    .get(index)
                    .list()
                    .filter(list -> !(leavesLists && list.isSerialized()))
                    .map(list -> list.buffer(own.get(0)))
                    .orElse(List.copyOf(own)));
        }
        return buffers;
    }

    /** Each buffer that the host writes, by its place among {@link #buffers}, over a row that has only its list. */
    public Map<Integer, Expression> serializedLists() {
        List<Expression> lists = buffers(true);
        List<Expression> bytes = buffers(false);
        return IntStream.range(0, lists.size())
                .filter(column -> !lists.get(column).equals(bytes.get(column)))
                .boxed()
                .collect(Collectors.toMap(
                        column -> column,
                        column -> Chains.bound(bytes.get(column), List.of((Attribute) lists.get(column)))));
    }

    /** What turns a row of states into a row of Spark's keys and buffers. It is empty if they are the same. */
    public List<Expression> toBuffers() {
        List<Expression> buffers = buffers(false);
        return buffers.equals(columns)
                ? List.of()
                : buffers.stream().map(buffer -> Chains.bound(buffer, columns)).toList();
    }
}
