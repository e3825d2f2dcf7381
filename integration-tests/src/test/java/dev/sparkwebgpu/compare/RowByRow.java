package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.bridge.BatchSize;
import dev.sparkwebgpu.bridge.DeviceFailure;
import dev.sparkwebgpu.bridge.DeviceRunner;
import dev.sparkwebgpu.bridge.HostBatch;
import dev.sparkwebgpu.kernels.device.GpuDevice;
import dev.sparkwebgpu.kernels.device.Timings;
import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.select.SelectProgram;
import dev.sparkwebgpu.planner.translate.Blockers;
import dev.sparkwebgpu.planner.translate.StageTranslator;
import dev.sparkwebgpu.planner.translate.Translator;
import dev.sparkwebgpu.runtime.column.BatchRows;
import dev.sparkwebgpu.runtime.column.Gatherer;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.HostMemory;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Compares a projection's kernel with Spark's generated code on each row, so that one row that the kernel hands back
 * hides nothing about the others.
 */
final class RowByRow {
    private final Session session;
    private final StructType schema;
    private final List<DataType> inputTypes;
    private final List<InternalRow> rows;
    private final List<String> mismatches = new ArrayList<>();
    private long answered;
    private long doubted;
    private long failed;

    RowByRow(Session session, List<Row> edgeValues) {
        this(session, edgeValues, EdgeValues.SCHEMA);
    }

    RowByRow(Session session, List<Row> data, StructType schema) {
        this.session = session;
        this.schema = schema;
        inputTypes = Arrays.stream(schema.fields()).map(StructField::dataType).toList();
        Dataset<Row> local = session.spark().createDataFrame(data, schema);
        rows = List.of(local.queryExecution().executedPlan().executeCollect());
        session.spark().createDataFrame(local.javaRDD(), schema).createOrReplaceTempView("edge");
    }

    void check(List<String> all) {
        List<String> expressions = all.stream().filter(Session::hasFunctionsOf).toList();
        if (expressions.isEmpty()) {
            return;
        }
        String sql = "SELECT " + String.join(", ", expressions) + " FROM edge";
        List<SparkPlan> projections = new ArrayList<>();
        SparkPlan plan;
        try {
            plan = session.spark().sql(sql).queryExecution().sparkPlan();
        } catch (ArithmeticException | DateTimeException | ArrayIndexOutOfBoundsException constantThatFails) {
            return;
        }
        for (; plan instanceof ProjectExec; plan = plan.children().head()) {
            Optional<String> blockers =
                    Blockers.all(Scala.list(plan.expressions()).stream().map(Translator::obstacle));
            if (blockers.filter(Result::isOfThisVersion).isPresent()) {
                return;
            }
            assertEquals(Optional.empty(), blockers, sql);
            projections.add(0, plan);
        }
        // The optimizer can reduce an expression to the columns themselves.
        if (projections.isEmpty()) {
            return;
        }
        DeviceProgram program =
                SelectProgram.of(StageTranslator.withoutHost(projections).translate(projections));
        program.kernels().forEach(WgslTraps::assertAbsent);
        GpuDevice device =
                Devices.get(Settings.of(session.spark().sessionState().conf()).deviceOptions(), program);
        List<DataType> types = Scala.list(
                        projections.get(projections.size() - 1).output())
                .stream()
                .map(Attribute::dataType)
                .toList();
        try (DeviceRunner runner = new DeviceRunner(device, program, HostMemory.allocator(), new Timings())) {
            new Comparison(expressions, runner, types, sparksAnswers(projections))
                    .check(IntStream.range(0, rows.size()).boxed().toList());
        }
    }

    /** Null stands for an error. */
    private List<InternalRow> sparksAnswers(List<SparkPlan> projections) {
        Function<InternalRow, InternalRow> all = row -> row;
        for (SparkPlan plan : projections) {
            all = all.andThen(UnsafeProjection.create(
                    plan.expressions(), plan.children().head().output())::apply);
        }
        List<InternalRow> answers = new ArrayList<>();
        for (InternalRow row : rows) {
            try {
                answers.add(all.apply(row).copy());
            } catch (Exception error) {
                answers.add(null);
            }
        }
        return answers;
    }

    private final class Comparison {
        private final List<String> expressions;
        private final DeviceRunner runner;
        private final List<DataType> types;
        private final List<InternalRow> expected;
        private boolean reported;

        Comparison(List<String> expressions, DeviceRunner runner, List<DataType> types, List<InternalRow> expected) {
            this.expressions = expressions;
            this.runner = runner;
            this.types = types;
            this.expected = expected;
        }

        void check(List<Integer> indexes) {
            List<InternalRow> actual = new ArrayList<>();
            try (Gatherer gatherer = Gatherer.ofRows(
                            inputTypes, indexes.stream().map(rows::get).iterator());
                    HostBatch input = gatherer.nextOnHost(new BatchSize(indexes.size(), Integer.MAX_VALUE))) {
                runner.runWhole(input).forEach(output -> {
                    try (output) {
                        new BatchRows(output, types).forEachRemaining(row -> actual.add(row.copy()));
                    }
                });
            } catch (DeviceFailure failure) {
                assertTrue(failure.wasFlagged(), failure::getMessage);
                split(indexes);
                return;
            }
            assertEquals(indexes.size(), actual.size());
            answered += indexes.size();
            IntStream.range(0, indexes.size()).forEach(at -> compare(indexes.get(at), actual.get(at)));
        }

        private void split(List<Integer> indexes) {
            Map<Boolean, List<Integer>> byError =
                    indexes.stream().collect(Collectors.partitioningBy(row -> expected.get(row) == null));
            if (indexes.size() == 1) {
                failed += byError.get(true).size();
                doubted += byError.get(false).size();
            } else if (byError.get(true).isEmpty()) {
                check(indexes.subList(0, indexes.size() / 2));
                check(indexes.subList(indexes.size() / 2, indexes.size()));
            } else {
                byError.get(true).forEach(row -> check(List.of(row)));
                Optional.of(byError.get(false)).filter(rest -> !rest.isEmpty()).ifPresent(this::check);
            }
        }

        private void compare(int row, InternalRow actual) {
            for (int column = 0; column < types.size() && !reported; column++) {
                String wanted =
                        expected.get(row) == null ? "an error" : text(expected.get(row), column, types.get(column));
                String given = text(actual, column, types.get(column));
                if (!wanted.equals(given)) {
                    reported = true;
                    String sql = expressions.get(column);
                    List<String> inputs = IntStream.range(0, inputTypes.size())
                            .filter(input -> sql.contains(schema.fieldNames()[input]))
                            .mapToObj(input -> schema.fieldNames()[input] + "="
                                    + text(rows.get(row), input, inputTypes.get(input)))
                            .toList();
                    mismatches.add("%s gave %s, not %s, for %s".formatted(sql, given, wanted, inputs));
                }
            }
        }
    }

    private static String text(InternalRow row, int column, DataType type) {
        Object value = row.isNullAt(column) ? null : row.get(column, type);
        byte[] bytes =
                value instanceof UTF8String string ? string.getBytes() : value instanceof byte[] binary ? binary : null;
        return bytes == null ? String.valueOf(value) : "x" + HexFormat.of().formatHex(bytes);
    }

    /** Asserts that all agreed, and that the only rows handed back were those on which Spark fails. */
    void assertAgreementWithoutDoubt(boolean errorsAreCommon) {
        assertAgreement(errorsAreCommon);
        assertEquals(0, doubted, "rows handed back that Spark can compute");
    }

    /** Asserts that all agreed, and that the kernels did not get there by handing rows back. */
    void assertAgreement(boolean errorsAreCommon) {
        assertTrue(mismatches.isEmpty(), () -> String.join("\n", mismatches));
        String counts = "%d rows answered, %d doubted, %d failed in Spark too".formatted(answered, doubted, failed);
        assertTrue(answered > 0 && doubted < answered / 10, counts);
        assertTrue(!errorsAreCommon || failed > 0, counts);
    }
}
