package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.ExpressionApi;
import dev.sparkwebgpu.runtime.spark.JavaExpression;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JsonTuple;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** One column of the one row that {@code json_tuple} gives. Unlike the generator, the host can evaluate this for a row. */
public final class JsonTupleField extends JavaExpression {
    private static final long serialVersionUID = 1L;

    private final Seq<Expression> operands;
    private final int ordinal;
    private transient @Nullable JsonTuple tuple;

    /** @param operands the document, and then the names of all the fields */
    public JsonTupleField(Seq<Expression> operands, int ordinal) {
        this.operands = operands;
        this.ordinal = ordinal;
    }

    Expression document() {
        return operands.head();
    }

    Expression name() {
        return operands.apply(ordinal + 1);
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        tuple = tuple == null ? new JsonTuple(operands) : tuple;
        return ExpressionApi.firstRow(tuple, row).get(ordinal, dataType());
    }

    @Override
    public DataType dataType() {
        return DataTypes.StringType;
    }

    @Override
    public boolean nullable() {
        return true;
    }

    @Override
    public String prettyName() {
        return "json_tuple";
    }

    @Override
    public Seq<Expression> children() {
        return operands;
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new JsonTupleField(children.toList(), ordinal);
    }

    @Override
    protected List<Object> arguments() {
        return List.of(operands, ordinal);
    }
}
