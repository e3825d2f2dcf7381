package dev.sparkwebgpu.runtime.write;

import dev.sparkwebgpu.kernels.op.encode.PageLimits;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.codec.CodecConfig;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** What Parquet's writer takes from Hadoop's configuration, and which of its options the device's writer has. */
public record WriteOptions(
        ParquetProperties properties, long rowGroupBytes, int mostPadding, CompressionCodecName codec) {
    private static final String PREFIX = "parquet.";
    private static final String VERSION = "parquet.writer.version";

    // After the options that this class reads come those that concern the codec, the job or only readers.
    private static final Pattern KNOWN = Pattern.compile(
            "block\\.size|writer\\.max-padding|page\\.size|page\\.row\\.count\\.limit|dictionary\\.page\\.size|enable\\.dictionary"
                    + "|(columnindex|statistics)\\.truncate\\.length|page\\.write-checksum\\.enabled"
                    + "|compression.*|.*summary.*|memory\\..*|page\\.size\\..*|page\\.verify-checksum\\.enabled"
                    + "|(filter|read|private|avro|split|hadoop|task|strings)\\..*");

    // An index then has at most 24 bits.
    private static final int MOST_DICTIONARY_BYTES = 64 << 20;

    static WriteOptions of(TaskAttemptContext task) {
        Configuration conf = task.getConfiguration();
        return new WriteOptions(
                ParquetProperties.builder()
                        .withPageSize(ParquetOutputFormat.getPageSize(conf))
                        .withPageRowCountLimit(conf.getInt(
                                ParquetOutputFormat.PAGE_ROW_COUNT_LIMIT,
                                ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT))
                        .withDictionaryPageSize(ParquetOutputFormat.getDictionaryPageSize(conf))
                        .withDictionaryEncoding(ParquetOutputFormat.getEnableDictionary(conf))
                        .withColumnIndexTruncateLength(conf.getInt(
                                ParquetOutputFormat.COLUMN_INDEX_TRUNCATE_LENGTH,
                                ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH))
                        .withStatisticsTruncateLength(conf.getInt(
                                ParquetOutputFormat.STATISTICS_TRUNCATE_LENGTH,
                                ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH))
                        .withPageWriteChecksumEnabled(ParquetOutputFormat.getPageWriteChecksumEnabled(conf))
                        .build(),
                ParquetOutputFormat.getLongBlockSize(conf),
                conf.getInt(ParquetOutputFormat.MAX_PADDING_BYTES, ParquetWriter.MAX_PADDING_SIZE_DEFAULT),
                CodecConfig.from(task).getCodec());
    }

    /** Names an option of Parquet's that only its own writer has, such as those for encryption and bloom filters. */
    public static Optional<String> unsupported(Configuration conf) {
        return conf.getPropsWithPrefix(PREFIX).entrySet().stream()
                .filter(option -> !KNOWN.matcher(option.getKey()).matches())
                .filter(option -> !(VERSION.equals(PREFIX + option.getKey())
                        && Set.of("v1", "PARQUET_1_0").contains(option.getValue())))
                .map(option -> PREFIX + option.getKey())
                .min(Comparator.naturalOrder());
    }

    PageLimits limits() {
        return new PageLimits(
                properties.getPageRowCountLimit(),
                properties.getPageSizeThreshold(),
                Math.min(properties.getDictionaryPageSizeThreshold(), MOST_DICTIONARY_BYTES));
    }
}
