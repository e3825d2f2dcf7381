package dev.sparkwebgpu.runtime.text;

import dev.sparkwebgpu.runtime.spark.JavaExpression;
import dev.sparkwebgpu.runtime.spark.PlanApi;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * The rows that Spark's scan of JSON or CSV gives for one line, as an array. The operands are the columns of a {@link LinesFormat},
 * and then the partition columns, which each row ends in.
 */
public final class ParsedLine extends JavaExpression {
    private static final long serialVersionUID = 1L;

    private final LineReading reading;
    private final Seq<Expression> operands;
    private transient LineReading.@Nullable Parser parser;

    public ParsedLine(LineReading reading, Seq<Expression> operands) {
        this.reading = reading;
        this.operands = operands;
    }

    public LineReading reading() {
        return reading;
    }

    private List<Expression> partitionValues() {
        return Scala.list(operands).subList(LinesFormat.COLUMNS.size(), operands.size());
    }

    @Override
    public Object eval(InternalRow input) {
        parser = parser == null ? reading.parser() : parser;
        LinesOfTask task = LinesOfTask.current();
        task.parsedBySpark++;
        List<InternalRow> rows = new ArrayList<>();
        int origin = (Integer) operands.apply(1).eval(input);
        try {
            parser.parse((UTF8String) operands.head().eval(input), origin < 0)
                    .foreach(row -> rows.add(withPartitionValues(row, input)));
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            String path = task.paths.get(origin < 0 ? ~origin : origin);
            ExceptionUtils.rethrow(PlanApi.readFailure(path, failure, origin < 0));
        }
        return new GenericArrayData(rows.toArray());
    }

    /** The parser reuses its row. */
    private InternalRow withPartitionValues(InternalRow parsed, InternalRow input) {
        List<@Nullable Object> values = new ArrayList<>(Scala.list(parsed.toSeq(reading.required())));
        partitionValues().forEach(value -> values.add(value.eval(input)));
        return new GenericInternalRow(values.toArray());
    }

    @Override
    public boolean stateful() {
        return true;
    }

    @Override
    public DataType dataType() {
        StructType row = reading.required();
        for (Expression value : partitionValues()) {
            row = row.add("partition", value.dataType());
        }
        return new ArrayType(row.asNullable(), false);
    }

    @Override
    public boolean nullable() {
        return false;
    }

    @Override
    public String prettyName() {
        return reading.format().toLowerCase(Locale.ROOT) + "_line";
    }

    @Override
    public String toString() {
        return prettyName() + operands.mkString("(", ", ", ")");
    }

    @Override
    public Seq<Expression> children() {
        return operands;
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
        return new ParsedLine(reading, children.toList());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(reading, operands);
    }
}
