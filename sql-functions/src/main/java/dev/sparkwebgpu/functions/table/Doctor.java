package dev.sparkwebgpu.functions.table;

import dev.sparkwebgpu.kernels.device.Checkup;
import dev.sparkwebgpu.runtime.env.Devices;
import dev.sparkwebgpu.runtime.env.MemoryGauges;
import dev.sparkwebgpu.runtime.env.Settings;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.BlockManagerId;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** {@code webgpu_doctor()}: a {@link Checkup} of each executor. */
final class Doctor {
    static final String NAME = "webgpu_doctor";
    static final String USAGE =
            "_FUNC_() - Lists each executor's adapters, limits, self-test results and transfer speeds.";

    private static final StructType SCHEMA =
            StructType.fromDDL("executor STRING, host STRING, item STRING, value STRING");

    private Doctor() {}

    static LogicalPlan plan(SparkSession spark) {
        SparkContext context = spark.sparkContext();
        List<Tuple2<BlockManagerId, Seq<String>>> executors =
                Scala.list(context.env()
                                .blockManager()
                                .master()
                                .getMemoryStatus()
                                .keys())
                        .stream()
                        .filter(manager -> context.isLocal() || !manager.isDriver())
                        .sorted(Comparator.comparing(BlockManagerId::executorId))
                        .map(manager -> new Tuple2<>(
                                manager, Scala.seq(List.of("executor_" + manager.host() + "_" + manager.executorId()))))
                        .toList();
        Settings settings = Settings.of(spark.sessionState().conf());
        JavaRDD<Row> rows = context.makeRDD(Scala.seq(executors), Scala.tag(BlockManagerId.class))
                .toJavaRDD()
                .flatMap(wanted -> examine(wanted, settings).stream()
                        .map(finding ->
                                RowFactory.create(wanted.executorId(), wanted.host(), finding.item(), finding.value()))
                        .iterator());
        return spark.createDataFrame(rows, SCHEMA).queryExecution().analyzed();
    }

    /**
     * Checks this executor only if it is the wanted one. Spark runs a task elsewhere if its preferred executor stays
     * busy.
     */
    private static List<Checkup.Finding> examine(BlockManagerId wanted, Settings settings) {
        if (!wanted.executorId().equals(SparkEnv.get().executorId())) {
            return List.of(
                    new Checkup.Finding("Verdict", "not asked, since it had no free core within spark.locality.wait"));
        }
        List<Checkup.Finding> findings = new ArrayList<>();
        settings.deviceOptions()
                .address()
                .ifPresent(address -> findings.add(new Checkup.Finding("Assigned gpu", address.text())));
        findings.addAll(Checkup.of(() -> Devices.get(settings.deviceOptions())).findings());
        new TreeMap<>(MemoryGauges.ALL)
                .forEach((name, bytes) -> findings.add(new Checkup.Finding(name, Long.toString(bytes.getAsLong()))));
        return findings;
    }
}
