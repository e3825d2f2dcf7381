package dev.sparkwebgpu.runtime.text;

import java.io.Serializable;
import java.util.Locale;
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

/** Reads the lines of files for a {@link ParsedLine} to parse. Spark's reader of text finds them, as it does for Spark's own parsers. */
public final class LinesFormat extends TextFileFormat implements Serializable {
    /** A record, and the number of its file. The first line that a parser sees of a split has the complement of that number. */
    public static final StructType COLUMNS =
            new StructType().add("the line", DataTypes.StringType).add("its file", DataTypes.IntegerType);

    private static final long serialVersionUID = 1L;

    private final LineReading reading;

    public LinesFormat(LineReading reading) {
        this.reading = reading;
    }

    public static Optional<LinesFormat> of(SparkPlan plan) {
        return plan instanceof FileSourceScanExec scan && scan.relation().fileFormat() instanceof LinesFormat lines
                ? Optional.of(lines)
                : Optional.empty();
    }

    /** The schema of the files, by which the length of a line is estimated. */
    public StructType records() {
        return reading.stored();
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
                split -> numbered(reading.records(text.apply(split), split), split);
    }

    private Iterator<InternalRow> numbered(Iterator<InternalRow> lines, PartitionedFile split) {
        LinesOfTask task = LinesOfTask.current();
        InternalRow later = new GenericInternalRow(new Object[] {task.paths.size()});
        InternalRow[] origin = {
            reading.hasHeader(split) ? later : new GenericInternalRow(new Object[] {~task.paths.size()})
        };
        task.paths.add(split.urlEncodedPath());
        JoinedRow both = new JoinedRow();
        return lines.map(line -> {
            task.read++;
            both.apply(line, origin[0]);
            origin[0] = later;
            return both;
        });
    }

    @Override
    public String shortName() {
        return toString().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return reading.format() + " lines";
    }
}
