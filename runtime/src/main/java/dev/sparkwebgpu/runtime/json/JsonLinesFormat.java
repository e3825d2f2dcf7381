package dev.sparkwebgpu.runtime.json;

import java.io.Serializable;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.text.TextFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/** Reads the lines of JSON files for a {@link JsonLine} to parse. Spark's reader of text finds them, as it does for Spark's own parser. */
public final class JsonLinesFormat extends TextFileFormat {
    /** A line that is not empty, and the number of its file. */
    public static final StructType COLUMNS =
            new StructType().add("json line", DataTypes.StringType).add("json file", DataTypes.IntegerType);

    private static final long serialVersionUID = 1L;

    private final StructType records;

    /** {@code records} is the schema of the files, by which the length of a line is estimated. */
    public JsonLinesFormat(StructType records) {
        this.records = records;
    }

    public static Optional<JsonLinesFormat> of(SparkPlan plan) {
        return plan instanceof FileSourceScanExec scan && scan.relation().fileFormat() instanceof JsonLinesFormat lines
                ? Optional.of(lines)
                : Optional.empty();
    }

    public StructType records() {
        return records;
    }

    @Override
    public Function1<PartitionedFile, Iterator<InternalRow>> buildReader(
            SparkSession session,
            StructType stored,
            StructType partitioning,
            StructType required,
            Seq<Filter> filters,
            Map<String, String> options,
            Configuration hadoop) {
        StructType line = new StructType().add(COLUMNS.apply(0));
        Function1<PartitionedFile, Iterator<InternalRow>> text =
                super.buildReader(session, line, partitioning, line, filters, options, hadoop);
        return (Function1<PartitionedFile, Iterator<InternalRow>> & Serializable)
                file -> numbered(text.apply(file), file);
    }

    private static Iterator<InternalRow> numbered(Iterator<InternalRow> lines, PartitionedFile file) {
        LinesOfTask task = LinesOfTask.current();
        JoinedRow both = new JoinedRow(null, new GenericInternalRow(new Object[] {task.paths.size()}));
        task.paths.add(file.urlEncodedPath());
        return lines.filter(line -> line.getUTF8String(0).numBytes() > 0).map(line -> {
            task.read++;
            return both.withLeft(line);
        });
    }

    @Override
    public String shortName() {
        return "json lines";
    }

    @Override
    public String toString() {
        return "JSON lines";
    }
}
