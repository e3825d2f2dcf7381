package dev.sparkwebgpu.functions.kernel;

import dev.sparkwebgpu.functions.Argument;
import dev.sparkwebgpu.functions.table.Columns;
import dev.sparkwebgpu.functions.table.TableCallNode;
import dev.sparkwebgpu.functions.table.TableFunction;
import dev.sparkwebgpu.kernels.op.user.KernelColumn;
import dev.sparkwebgpu.kernels.op.user.UserKernel;
import dev.sparkwebgpu.kernels.shader.reflect.WgslException;
import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Analyzes a call of {@code webgpu_kernel}, with every check that needs no device. */
public final class KernelTableFunction implements TableFunction {
    static final String NAME = "webgpu_kernel";
    static final Argument TABLE = new Argument(NAME, "table");
    static final Argument SOURCE = new Argument(NAME, "wgsl");
    static final Argument SCHEMA = new Argument(NAME, "output_schema");

    @Override
    public Argument table() {
        return TABLE;
    }

    @Override
    public Argument first() {
        return SOURCE;
    }

    @Override
    public Argument second() {
        return SCHEMA;
    }

    @Override
    public String usage() {
        return "_FUNC_(TABLE(t), wgsl, output_schema) - Runs a WGSL compute kernel on the rows of t. Its storage buffers"
                + " are named after the columns that it reads and writes.";
    }

    @Override
    public LogicalPlan analyze(LogicalPlan table, String wgsl, String outputSchema) {
        List<Attribute> columns = Scala.list(table.output());
        List<StructField> fields = parse(outputSchema);
        UserKernel kernel = bind(wgsl, List.of(table.schema().fields()), fields);
        List<Attribute> inputs = new ArrayList<>();
        kernel.inputs().forEach(bound -> inputs.add(columns.get(bound.column())));
        boolean mayHaveNulls = inputs.stream().anyMatch(KernelTableFunction::mayHaveNulls);
        Set<Integer> written =
                kernel.outputs().stream().map(UserKernel.Bound::column).collect(Collectors.toSet());
        List<Attribute> output = new ArrayList<>();
        for (StructField field : fields) {
            if (!written.contains(output.size())) {
                Attribute kept = keptColumn(table, field);
                inputs.add(kept);
                output.add(Columns.create(field.name(), kept.dataType(), kept.nullable()));
            } else {
                output.add(Columns.create(field.name(), field.dataType(), field.nullable() || mayHaveNulls));
            }
        }
        return TableCallNode.of(new KernelCall(kernel), inputs, output, table);
    }

    private static List<StructField> parse(String schema) {
        try {
            return List.of(StructType.fromDDL(schema).fields());
        } catch (Exception malformed) { // Scala throws checked exceptions without declaring them.
            throw SCHEMA.reject("'%s' is not a list of columns such as 'id BIGINT, score FLOAT': %s"
                    .formatted(
                            schema,
                            String.valueOf(malformed.getMessage())
                                    .strip()
                                    .lines()
                                    .findFirst()
                                    .orElse("")));
        }
    }

    private static UserKernel bind(String wgsl, List<StructField> input, List<StructField> output) {
        try {
            return UserKernel.bind(wgsl, describe(input), describe(output), Columns::sameName);
        } catch (WgslException mistake) {
            throw SOURCE.reject(String.valueOf(mistake.getMessage()));
        }
    }

    private static List<KernelColumn> describe(List<StructField> fields) {
        return fields.stream()
                .map(field -> new KernelColumn(
                        field.name(),
                        field.dataType().sql(),
                        SparkTypes.transparent(field.dataType()).orElse(null)))
                .toList();
    }

    private static boolean mayHaveNulls(Attribute column) {
        return column.nullable() || (column.dataType() instanceof ArrayType array && array.containsNull());
    }

    private static Attribute keptColumn(LogicalPlan table, StructField field) {
        if (Arrays.stream(table.schema().fieldNames()).noneMatch(name -> Columns.sameName(name, field.name()))) {
            throw SCHEMA.reject("'%s' is neither a read_write binding of the kernel nor a column of the table"
                    .formatted(field.name()));
        }
        Attribute column = Columns.find(table, field.name(), SCHEMA);
        if (!DataType.equalsIgnoreNullability(column.dataType(), field.dataType())) {
            throw SCHEMA.reject("'%s' is copied from the table, where it is %s and not %s"
                    .formatted(
                            field.name(),
                            column.dataType().sql(),
                            field.dataType().sql()));
        }
        return column;
    }
}
