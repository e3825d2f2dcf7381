package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.expr.json.JsonSchema;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.json.JsonLine;
import dev.sparkwebgpu.runtime.json.JsonLinesFormat;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** Turns a scan of JSON lines into a scan of the lines, and a generator that parses each. A stage can hold that generator. */
public final class JsonScans {
    private static final TreeNodeTag<FileSourceScanExec> ORIGINAL = new TreeNodeTag<>("webgpu.originalScan");

    // These concern inference, writing, or documents that kernels leave to Spark's parser in any case.
    private static final Set<String> HARMLESS_OPTIONS = Stream.of(
                    "allowBackslashEscapingAnyCharacter",
                    "allowComments",
                    "allowNumericLeadingZeros",
                    "allowSingleQuotes",
                    "allowUnquotedControlChars",
                    "allowUnquotedFieldNames",
                    "columnNameOfCorruptRecord",
                    "compression",
                    "dropFieldIfAllNull",
                    "ignoreNullFields",
                    "inferTimestamp",
                    "lineSep",
                    "mode",
                    "multiLine",
                    "prefersDecimal",
                    "primitivesAsString",
                    "samplingRatio",
                    "timeZone")
            .map(JsonScans::lowerCase)
            .collect(Collectors.toUnmodifiableSet());
    // Spark's reader of text would heed the last.
    private static final Set<String> KNOWN_OPTIONS = Stream.concat(
                    Scala.list(JSONOptions.getAllOptions()).stream(), Stream.of("wholetext"))
            .map(JsonScans::lowerCase)
            .collect(Collectors.toUnmodifiableSet());

    private JsonScans() {}

    private static String lowerCase(String option) {
        return option.toLowerCase(Locale.ROOT);
    }

    /** A subclass may read in another way. */
    public static boolean isCandidate(SparkPlan plan) {
        return plan instanceof FileSourceScanExec scan
                && scan.relation().fileFormat().getClass() == JsonFileFormat.class;
    }

    /** Says why Spark must parse all that a scan reads. */
    public static Optional<String> obstacle(FileSourceScanExec scan) {
        HadoopFsRelation relation = scan.relation();
        Optional<String> option = Scala.list(relation.options().keys()).stream()
                .map(JsonScans::lowerCase)
                .filter(name -> KNOWN_OPTIONS.contains(name) && !HARMLESS_OPTIONS.contains(name))
                .findFirst();
        JsonLine.Reading reading = readingOf(scan, List.of());
        if (option.isPresent() || reading.parsedOptions().multiLine()) {
            return Optional.of("the option " + option.orElse("multiLine") + " is not supported");
        }
        // Which rows of a corrupt file remain depends on where Spark's parser fails.
        if (new FileSourceOptions(relation.options()).ignoreCorruptFiles()
                || relation.bucketSpec().isDefined()
                || scan.getStream().isDefined()) {
            return Optional.of("it ignores corrupt files, has buckets, or belongs to a stream");
        }
        if (scan.output().size()
                        != scan.requiredSchema().size()
                                + relation.partitionSchema().size()
                || !SparkTypes.areScalars(Stream.of(relation.partitionSchema().fields())
                        .map(field -> field.dataType())
                        .toList())) {
            return Optional.of("it has a column of metadata, or a partition column of a type that is not supported");
        }
        String corrupt = reading.parsedOptions().columnNameOfCorruptRecord();
        if (Stream.of(relation.dataSchema().fields())
                .anyMatch(field -> field.name().equals(corrupt)
                        && !(field.nullable() && field.dataType().equals(DataTypes.StringType)))) {
            return Optional.of("its column for corrupt records is not a string");
        }
        return filterObstacle(scan).or(() -> schemaObstacle(reading.members()));
    }

    /** Spark's parser drops the rows that fail a simple condition, so no other condition sees those. */
    private static Optional<String> filterObstacle(FileSourceScanExec scan) {
        List<Expression> conditions = Scala.list(scan.dataFilters()).stream()
                .filter(condition -> !(condition instanceof BloomFilterMightContain))
                .toList();
        if (conditions.stream().anyMatch(condition -> condition.exists(PlanExpression.class::isInstance))) {
            return Optional.of("a condition on it has a subquery");
        }
        return Optional.of("a condition on it can fail on rows that Spark's parser drops")
                .filter(reason -> conditions.stream().anyMatch(Translator::mayFail) && dropsRows(scan));
    }

    /** Whether Spark's parser may drop rows by a scan's conditions, which must have no obstacle. */
    public static boolean dropsRows(FileSourceScanExec scan) {
        return !filtersOf(scan).isEmpty();
    }

    private static List<Filter> filtersOf(FileSourceScanExec scan) {
        List<Expression> known = Scala.list(scan.dataFilters()).stream()
                .filter(condition -> !condition.exists(PlanExpression.class::isInstance))
                .toList();
        return Scala.list(
                ((FileSourceScanExec) Scala.copy(scan, Map.of("dataFilters", Scala.seq(known)))).pushedDownFilters());
    }

    private static Optional<String> schemaObstacle(StructType members) {
        if (members.isEmpty()) {
            return Optional.of("no column is read from its documents");
        }
        if (SparkTypes.isOpaque(members)
                || !JsonSchemas.hasCoveredTypes(members)
                || JsonSchemas.depth(members) > JsonSchema.MOST_DEPTH) {
            return Optional.of("the type " + members.catalogString() + " is not supported here");
        }
        return !JsonSchemas.hasPlainFields(members)
                ? Optional.of(JsonRules.UNUSUAL_FIELD)
                : Optional.of(JsonRules.OLD_TIME_POLICY).filter(reason -> !JsonSchemas.followsTimePolicy(members));
    }

    private static JsonLine.Reading readingOf(FileSourceScanExec scan, List<Filter> filters) {
        return new JsonLine.Reading(
                scan.requiredSchema(),
                new HashMap<>(CollectionConverters.asJava(scan.relation().options())),
                scan.conf().sessionLocalTimeZone(),
                scan.conf().columnNameOfCorruptRecord(),
                filters);
    }

    /** Returns the generator, which has the scan's output. */
    public static SparkPlan split(FileSourceScanExec scan) {
        HadoopFsRelation json = scan.relation();
        List<Attribute> columns = new ArrayList<>(Scala.list(DataTypeUtils.toAttributes(JsonLinesFormat.COLUMNS)));
        // The scan's conditions on partitions name these, so the generator repeats their ids.
        columns.addAll(Scala.list(scan.output())
                .subList(scan.requiredSchema().size(), scan.output().size()));
        SparkPlan lines = Scala.copy(
                scan,
                Map.of(
                        "relation",
                        new HadoopFsRelation(
                                json.location(),
                                json.partitionSchema(),
                                JsonLinesFormat.COLUMNS,
                                Option.empty(),
                                new JsonLinesFormat(json.dataSchema()),
                                json.options(),
                                json.sparkSession()),
                        "output",
                        Scala.seq(columns),
                        "requiredSchema",
                        JsonLinesFormat.COLUMNS,
                        "dataFilters",
                        Scala.seq(List.of())));
        lines.copyTagsFrom(scan);
        Expression rows = new JsonLine(readingOf(scan, filtersOf(scan)), Scala.<Expression>seq(List.copyOf(columns)));
        SparkPlan parsing = new GenerateExec(new Inline(rows), Scala.seq(List.of()), false, scan.output(), lines);
        parsing.copyTagsFrom(scan);
        lines.setTagValue(ORIGINAL, scan);
        return parsing;
    }

    /** The scan that an operator stands for, if it is a generator from {@link #split}. */
    public static Optional<FileSourceScanExec> originalOf(SparkPlan operator) {
        return operator instanceof GenerateExec generate
                ? Scala.optional(generate.child().getTagValue(ORIGINAL))
                        .filter(scan -> JsonLinesFormat.of(generate.child()).isPresent())
                : Optional.empty();
    }
}
