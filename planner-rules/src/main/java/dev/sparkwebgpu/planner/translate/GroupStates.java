package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.Chains;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;

/**
 * The flat columns in which a stage holds its groups: the {@link KeyParts} of each key, and then each function's buffer.
 *
 * @param buffers Spark's {@link Aggregation#bufferColumns} as expressions over those columns
 */
public record GroupStates(List<Attribute> columns, List<Expression> buffers) {
    public static GroupStates of(Aggregation aggregation) {
        List<Attribute> columns = new ArrayList<>();
        List<Expression> buffers = new ArrayList<>();
        for (Attribute buffer : aggregation.bufferColumns()) {
            List<Attribute> parts = KeyParts.typesOf(buffer.dataType()).stream()
                    .map(type -> Chains.alias(new Literal(null, type), "state", NamedExpression.newExprId())
                            .toAttribute())
                    .toList();
            columns.addAll(parts);
            buffers.add(KeyParts.assembled(buffer.dataType(), parts.iterator()));
        }
        return new GroupStates(columns, buffers);
    }

    boolean areBuffers() {
        return columns.size() == buffers.size();
    }

    /** What turns a row of states into a row of Spark's keys and buffers. It is empty if they are the same. */
    public List<Expression> toBuffers() {
        return areBuffers()
                ? List.of()
                : buffers.stream().map(buffer -> Chains.bound(buffer, columns)).toList();
    }
}
