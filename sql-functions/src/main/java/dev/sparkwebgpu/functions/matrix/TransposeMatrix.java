package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.functions.Argument;
import dev.sparkwebgpu.functions.table.Columns;
import dev.sparkwebgpu.functions.table.TableCall;
import dev.sparkwebgpu.functions.table.TableCallNode;
import dev.sparkwebgpu.functions.table.TableFunction;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import scala.collection.immutable.Seq;

/** Analyzes a call of {@code transpose_matrix}. */
public final class TransposeMatrix implements TableFunction {
    private static final String NAME = "transpose_matrix";

    static final Argument TABLE = new Argument(NAME, "table");
    static final Argument INDEX = new Argument(NAME, "index_column");
    static final Argument VALUES = new Argument(NAME, "values_column");

    private record Call() implements TableCall {
        @Override
        public SparkPlan plan(Seq<Attribute> inputs, Seq<Attribute> output, SparkPlan child) {
            return new WebGpuTransposeMatrixExec(inputs, output, child);
        }

        @Override
        public String toString() {
            return NAME;
        }
    }

    @Override
    public Argument table() {
        return TABLE;
    }

    @Override
    public Argument first() {
        return INDEX;
    }

    @Override
    public Argument second() {
        return VALUES;
    }

    @Override
    public String usage() {
        return "_FUNC_(TABLE(t), index_column, values_column) - Returns rows of (index, array), where row j holds"
                + " element j of every row of t, in the order of their index.";
    }

    @Override
    public LogicalPlan analyze(LogicalPlan table, String indexName, String valuesName) {
        if (table.isStreaming()) {
            throw TABLE.reject("is a stream, which has no last row. Transpose each batch in foreachBatch");
        }
        Attribute index = Columns.find(table, indexName, INDEX);
        Attribute values = Columns.find(table, valuesName, VALUES);
        if (!(index.dataType() instanceof IntegralType)) {
            throw INDEX.reject("'%s' must be an integer, but is %s"
                    .formatted(indexName, index.dataType().sql()));
        }
        if (!(values.dataType() instanceof ArrayType array)
                || CellType.of(array.elementType()).isEmpty()) {
            throw VALUES.reject(
                    "'%s' must be an array of booleans, numbers of up to 18 digits, dates, timestamps or intervals, but is %s"
                            .formatted(valuesName, values.dataType().sql()));
        }
        DataType transposed = DataTypes.createArrayType(array.elementType(), array.containsNull() || values.nullable());
        return TableCallNode.of(
                new Call(),
                List.of(index, values),
                List.of(
                        Columns.create(index.name(), DataTypes.LongType, false),
                        Columns.create(values.name(), transposed, false)),
                table);
    }
}
