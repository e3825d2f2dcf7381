package dev.sparkwebgpu.runtime.text;

import dev.sparkwebgpu.runtime.spark.ExpressionApi;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVHeaderChecker;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.csv.UnivocityParser;
import org.apache.spark.sql.catalyst.util.FailureSafeParser;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.Iterator;

/**
 * How a scan parses CSV.
 *
 * @param filters let the parser drop a row before it meets a malformed value
 */
public record CsvReading(
        StructType stored,
        StructType required,
        Map<String, String> options,
        boolean prunesColumns,
        String zone,
        String defaultCorruptColumn,
        List<Filter> filters)
        implements LineReading {
    public CSVOptions parsedOptions() {
        return new CSVOptions(Scala.map(options), prunesColumns, zone, defaultCorruptColumn);
    }

    @Override
    public String format() {
        return "CSV";
    }

    @Override
    public String corruptColumn() {
        return parsedOptions().columnNameOfCorruptRecord();
    }

    private UnivocityParser newParser() {
        String corrupt = corruptColumn();
        return new UnivocityParser(
                withoutCorrupt(stored),
                members(),
                parsedOptions(),
                Scala.seq(filters.stream()
                        .filter(filter -> !List.of(filter.references()).contains(corrupt))
                        .toList()));
    }

    /** From its second line on, Spark's parser skips the fields that it does not need, and misplaced quotes then split a line otherwise. */
    @Override
    public Parser parser() {
        UnivocityParser later = newParser();
        later.tokenizer().parseLine("first");
        FailureSafeParser<String> ofLater = safe(later);
        return (line, isFirst) -> (isFirst ? safe(newParser()) : ofLater).parse(line.toString());
    }

    private FailureSafeParser<String> safe(UnivocityParser csv) {
        return new FailureSafeParser<>(
                line -> csv.parse().apply(line).toList(), csv.options().parseMode(), required, corruptColumn());
    }

    @Override
    public Iterator<InternalRow> records(Iterator<InternalRow> lines, PartitionedFile split) {
        CSVOptions parsed = parsedOptions();
        int comment = parsed.isCommentSet() ? parsed.comment() : Integer.MAX_VALUE;
        Iterator<InternalRow> records = lines.filter(line -> isRecord(line.getUTF8String(0), comment));
        if (hasHeader(split) && records.hasNext()) {
            StructType columns = ExpressionApi.prunesColumns(parsed, required) ? members() : withoutCorrupt(stored);
            new CSVHeaderChecker(columns, parsed, "CSV file: " + split.urlEncodedPath(), true)
                    .checkHeaderColumnNames(
                            Scala.seq(List.of(records.next().getString(0))).iterator(),
                            newParser().tokenizer());
        }
        return records;
    }

    @Override
    public boolean hasHeader(PartitionedFile split) {
        return split.start() == 0 && parsedOptions().headerFlag();
    }

    /** The character for comments is ASCII. */
    private static boolean isRecord(UTF8String line, int comment) {
        for (int at = 0; at < line.numBytes(); at++) {
            if (Byte.toUnsignedInt(byteOf(line, at)) > ' ') {
                return byteOf(line, 0) != comment;
            }
        }
        return false;
    }

    private static byte byteOf(UTF8String line, int at) {
        return Platform.getByte(line.getBaseObject(), line.getBaseOffset() + at);
    }
}
