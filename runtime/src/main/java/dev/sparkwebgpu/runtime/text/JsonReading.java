package dev.sparkwebgpu.runtime.text;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.Text;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.json.CreateJacksonParser;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JSONOptionsInRead;
import org.apache.spark.sql.catalyst.json.JacksonParser;
import org.apache.spark.sql.catalyst.util.FailureSafeParser;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.Iterator;

/**
 * How a scan parses JSON lines.
 *
 * @param filters let the parser drop a row before it meets a malformed value
 */
public record JsonReading(
        StructType stored,
        StructType required,
        Map<String, String> options,
        String zone,
        String defaultCorruptColumn,
        List<Filter> filters)
        implements LineReading {
    public JSONOptions parsedOptions() {
        return new JSONOptionsInRead(Scala.map(options), zone, defaultCorruptColumn);
    }

    @Override
    public String format() {
        return "JSON";
    }

    @Override
    public String corruptColumn() {
        return parsedOptions().columnNameOfCorruptRecord();
    }

    @Override
    public Parser parser() {
        JSONOptions parsed = parsedOptions();
        JacksonParser json = new JacksonParser(members(), parsed, true, Scala.seq(filters));
        FailureSafeParser<Text> safe = new FailureSafeParser<>(
                line -> json.parse(
                        line,
                        CreateJacksonParser::text,
                        text -> UTF8String.fromBytes(text.getBytes(), 0, text.getLength())),
                parsed.parseMode(),
                required,
                parsed.columnNameOfCorruptRecord());
        return (line, isFirst) -> safe.parse(new Text(line.getBytes()));
    }

    @Override
    public Iterator<InternalRow> records(Iterator<InternalRow> lines, PartitionedFile split) {
        return lines.filter(line -> line.getUTF8String(0).numBytes() > 0);
    }
}
