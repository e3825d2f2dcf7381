package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.runtime.spark.JavaExpression;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.HyperLogLogPlusPlusHelper;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The words of the HyperLogLog++ sketch that holds one value, or none for null. A replay merges these with a stage's sketches. */
public final class SketchOfRow extends JavaExpression {
    private static final long serialVersionUID = 1L;

    private final Expression value;
    private final double relativeError;
    private final HyperLogLogPlusPlusHelper helper;

    public SketchOfRow(Expression value, double relativeError) {
        this.value = value;
        this.relativeError = relativeError;
        helper = new HyperLogLogPlusPlusHelper(relativeError);
    }

    @Override
    public Object eval(InternalRow row) {
        Object[] words = new Object[helper.numWords()];
        Arrays.fill(words, 0L);
        Object hashed = value.eval(row);
        if (hashed != null) {
            helper.update(new GenericInternalRow(words), 0, hashed, value.dataType());
        }
        return new GenericArrayData(words);
    }

    @Override
    public DataType dataType() {
        return new ArrayType(DataTypes.LongType, true);
    }

    @Override
    public boolean nullable() {
        return false;
    }

    @Override
    public Seq<Expression> children() {
        return Scala.seq(List.of(value));
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new SketchOfRow(children.head(), relativeError);
    }

    @Override
    protected List<Object> arguments() {
        return List.of(value, relativeError);
    }
}
