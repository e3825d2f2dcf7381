package dev.sparkwebgpu.runtime.json;

import dev.sparkwebgpu.runtime.spark.JavaExpression;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.json.CreateJacksonParser;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JSONOptionsInRead;
import org.apache.spark.sql.catalyst.json.JacksonParser;
import org.apache.spark.sql.catalyst.util.FailureSafeParser;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * The rows that Spark's scan of JSON gives for one line, as an array. The operands are the columns of a {@link JsonLinesFormat},
 * and then the partition columns, which each row ends in.
 */
public final class JsonLine extends JavaExpression {
    private static final long serialVersionUID = 1L;

    /**
     * How a scan parses.
     *
     * @param required the columns that it takes from the files, which may include the one for corrupt records
     * @param filters let the parser drop a row before it meets a malformed value
     */
    public record Reading(
            StructType required, Map<String, String> options, String zone, String corruptColumn, List<Filter> filters)
            implements Serializable {
        public JSONOptions parsedOptions() {
            return new JSONOptionsInRead(Scala.map(options), zone, corruptColumn);
        }

        /** The columns that come from a document's members. */
        public StructType members() {
            String corrupt = parsedOptions().columnNameOfCorruptRecord();
            return new StructType(Stream.of(required.fields())
                    .filter(field -> !field.name().equals(corrupt))
                    .toArray(StructField[]::new));
        }

        private FailureSafeParser<Text> parser() {
            JSONOptions parsed = parsedOptions();
            JacksonParser json = new JacksonParser(members(), parsed, true, Scala.seq(filters));
            return new FailureSafeParser<>(
                    line -> json.parse(
                            line,
                            CreateJacksonParser::text,
                            text -> UTF8String.fromBytes(text.getBytes(), 0, text.getLength())),
                    parsed.parseMode(),
                    required,
                    parsed.columnNameOfCorruptRecord());
        }
    }

    private final Reading reading;
    private final Seq<Expression> operands;
    private transient @Nullable FailureSafeParser<Text> parser;

    public JsonLine(Reading reading, Seq<Expression> operands) {
        this.reading = reading;
        this.operands = operands;
    }

    public Reading reading() {
        return reading;
    }

    private List<Expression> partitionValues() {
        return Scala.list(operands).subList(JsonLinesFormat.COLUMNS.size(), operands.size());
    }

    @Override
    public Object eval(InternalRow input) {
        parser = parser == null ? reading.parser() : parser;
        LinesOfTask task = LinesOfTask.current();
        task.parsedBySpark++;
        List<InternalRow> rows = new ArrayList<>();
        try {
            parser.parse(new Text(((UTF8String) operands.head().eval(input)).getBytes()))
                    .foreach(row -> rows.add(withPartitionValues(row, input)));
        } catch (Exception failure) { // Scala throws checked exceptions without declaring them.
            String path = task.paths.get((Integer) operands.apply(1).eval(input));
            ExceptionUtils.rethrow(FileDataSourceV2.attachFilePath(() -> path, failure));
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
        return "json_line";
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
        return new JsonLine(reading, children.toList());
    }

    @Override
    protected List<Object> arguments() {
        return List.of(reading, operands);
    }
}
