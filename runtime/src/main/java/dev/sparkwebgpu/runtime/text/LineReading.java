package dev.sparkwebgpu.runtime.text;

import java.io.Serializable;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.Iterator;

/** How a scan of files with a record on each line parses them. */
public sealed interface LineReading extends Serializable permits JsonReading, CsvReading {
    /** Spark's own parser. It reuses the rows that it gives. */
    interface Parser {
        /** {@code isFirst} says that Spark's parser would have seen no line of its split before this one. */
        Iterator<InternalRow> parse(UTF8String line, boolean isFirst);
    }

    /** The name of the format, for plans. */
    String format();

    /** The schema of the files. */
    StructType stored();

    /** The columns that the scan takes from the files, which may include the one for corrupt records. */
    StructType required();

    String corruptColumn();

    Parser parser();

    /** Drops the lines of a split that Spark would not parse. Each line is a row of one string. */
    Iterator<InternalRow> records(Iterator<InternalRow> lines, PartitionedFile split);

    default boolean hasHeader(PartitionedFile split) {
        return false;
    }

    default StructType withoutCorrupt(StructType columns) {
        String corrupt = corruptColumn();
        return new StructType(Stream.of(columns.fields())
                .filter(field -> !field.name().equals(corrupt))
                .toArray(StructField[]::new));
    }

    /** The required columns that are parsed from a record. */
    default StructType members() {
        return withoutCorrupt(required());
    }
}
