package dev.sparkwebgpu.planner.translate;

import dev.sparkwebgpu.kernels.column.ListOf;
import dev.sparkwebgpu.kernels.column.Primitive;
import dev.sparkwebgpu.kernels.column.StructOf;
import dev.sparkwebgpu.kernels.expr.Constant;
import dev.sparkwebgpu.kernels.expr.Term;
import dev.sparkwebgpu.kernels.expr.Terms;
import dev.sparkwebgpu.kernels.expr.function.Indexes;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.PlanApi;
import dev.sparkwebgpu.runtime.spark.Scala;
import dev.sparkwebgpu.runtime.text.CsvReading;
import dev.sparkwebgpu.runtime.text.JsonReading;
import dev.sparkwebgpu.runtime.text.LineReading;
import dev.sparkwebgpu.runtime.text.LinesFormat;
import dev.sparkwebgpu.runtime.text.ParsedLine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Turns a scan of JSON or CSV files into a scan of the lines, and a generator that parses each. A stage can hold that generator. */
public final class LineScans {
    private static final TreeNodeTag<FileSourceScanExec> ORIGINAL = new TreeNodeTag<>("webgpu.originalScan");

    private LineScans() {}

    /** A subclass may read in another way. */
    public static boolean isCandidate(SparkPlan plan) {
        return plan instanceof FileSourceScanExec scan
                && List.of(JsonFileFormat.class, CSVFileFormat.class)
                        .contains(scan.relation().fileFormat().getClass());
    }

    /** Says why Spark must parse all that a scan reads. */
    public static Optional<String> obstacle(FileSourceScanExec scan) {
        HadoopFsRelation relation = scan.relation();
        // Which rows of a corrupt file remain depends on where Spark's parser fails.
        if (new FileSourceOptions(relation.options()).ignoreCorruptFiles()
                || relation.bucketSpec().isDefined()
                || PlanApi.belongsToStream(scan)) {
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
        LineReading reading = readingOf(scan, List.of());
        Optional<String> ofFormat;
        try {
            ofFormat = reading instanceof CsvReading csv
                    ? CsvRecords.obstacle(csv)
                    : JsonRecords.obstacle((JsonReading) reading);
        } catch (Exception invalid) { // Scala throws checked exceptions without declaring them.
            return Optional.of("one of its options is not valid");
        }
        if (ofFormat.isPresent()) {
            return ofFormat;
        }
        String corrupt = reading.corruptColumn();
        if (Stream.of(relation.dataSchema().fields())
                .anyMatch(field -> field.name().equals(corrupt)
                        && !(field.nullable() && field.dataType().equals(DataTypes.StringType)))) {
            return Optional.of("its column for corrupt records is not a string");
        }
        return reading.members().isEmpty() ? Optional.of("no column is read from its records") : filterObstacle(scan);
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

    private static LineReading readingOf(FileSourceScanExec scan, List<Filter> filters) {
        StructType stored = scan.relation().dataSchema();
        Map<String, String> options = new HashMap<>(Scala.asJava(scan.relation().options()));
        SQLConf conf = scan.conf();
        return scan.relation().fileFormat() instanceof CSVFileFormat
                ? new CsvReading(
                        stored,
                        scan.requiredSchema(),
                        options,
                        conf.csvColumnPruning(),
                        conf.sessionLocalTimeZone(),
                        conf.columnNameOfCorruptRecord(),
                        filters)
                : new JsonReading(
                        stored,
                        scan.requiredSchema(),
                        options,
                        conf.sessionLocalTimeZone(),
                        conf.columnNameOfCorruptRecord(),
                        filters);
    }

    /** Names an option of a format that is not among the harmless ones. Spark's reader of text would heed {@code wholetext}. */
    static Optional<String> optionObstacle(
            Map<String, String> given, scala.collection.Set<String> ofFormat, Set<String> harmless) {
        return Stream.concat(Scala.list(ofFormat).stream(), Stream.of("wholetext"))
                .filter(option ->
                        !harmless.contains(option) && given.keySet().stream().anyMatch(option::equalsIgnoreCase))
                .min(Comparator.naturalOrder())
                .map(option -> "the option " + option + " is not supported");
    }

    /** The rule for the expression in the generator. An ordinary line has one row, which is not corrupt. A blank line has none. */
    static Term rowsOf(ParsedLine line, Call call) {
        Term.StructTerm read = line.reading() instanceof CsvReading csv
                ? CsvRecords.read(call.scalar(0), csv.parsedOptions(), csv.withoutCorrupt(csv.stored()), csv.members())
                : JsonRecords.read(call.scalar(0), (JsonReading) line.reading());
        StructType members = line.reading().members();
        List<Term> fields = new ArrayList<>();
        for (String name : line.reading().required().fieldNames()) {
            fields.add(
                    members.getFieldIndex(name).isDefined()
                            ? read.fields().get(members.fieldIndex(name))
                            : Terms.nullOf(Primitive.STRING));
        }
        fields.addAll(call.operands()
                .subList(LinesFormat.COLUMNS.size(), call.operands().size()));
        ListOf type = (ListOf) call.type();
        return new Term.ListTerm(
                type,
                Indexes.ifElse(Terms.isPresent(read), Indexes.ONE, Indexes.ZERO),
                index -> new Term.StructTerm((StructOf) type.element(), Constant.TRUE, fields));
    }

    /** Returns the generator, which has the scan's output. */
    public static SparkPlan split(FileSourceScanExec scan) {
        HadoopFsRelation files = scan.relation();
        LineReading reading = readingOf(scan, filtersOf(scan));
        List<Attribute> columns = new ArrayList<>(Scala.list(DataTypeUtils.toAttributes(LinesFormat.COLUMNS)));
        // The scan's conditions on partitions name these, so the generator repeats their ids.
        columns.addAll(Scala.list(scan.output())
                .subList(scan.requiredSchema().size(), scan.output().size()));
        SparkPlan lines = Scala.copy(
                scan,
                Map.of(
                        "relation",
                        new HadoopFsRelation(
                                files.location(),
                                files.partitionSchema(),
                                LinesFormat.COLUMNS,
                                Option.empty(),
                                new LinesFormat(reading),
                                files.options(),
                                files.sparkSession()),
                        "output",
                        Scala.seq(columns),
                        "requiredSchema",
                        LinesFormat.COLUMNS,
                        "dataFilters",
                        Scala.seq(List.of())));
        lines.copyTagsFrom(scan);
        Expression rows = new ParsedLine(reading, Scala.<Expression>seq(List.copyOf(columns)));
        SparkPlan parsing = new GenerateExec(new Inline(rows), Scala.seq(List.of()), false, scan.output(), lines);
        parsing.copyTagsFrom(scan);
        lines.setTagValue(ORIGINAL, scan);
        return parsing;
    }

    /** The scan that an operator stands for, if it is a generator from {@link #split}. */
    public static Optional<FileSourceScanExec> originalOf(SparkPlan operator) {
        return operator instanceof GenerateExec generate
                ? Scala.optional(generate.child().getTagValue(ORIGINAL))
                        .filter(scan -> LinesFormat.of(generate.child()).isPresent())
                : Optional.empty();
    }
}
