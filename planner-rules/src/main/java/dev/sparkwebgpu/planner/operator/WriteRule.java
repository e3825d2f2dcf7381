package dev.sparkwebgpu.planner.operator;

import dev.sparkwebgpu.kernels.op.DeviceProgram;
import dev.sparkwebgpu.kernels.op.encode.PageEncoder;
import dev.sparkwebgpu.planner.cost.Prices;
import dev.sparkwebgpu.planner.cost.RowWidth;
import dev.sparkwebgpu.runtime.node.FusedOperators;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import dev.sparkwebgpu.runtime.write.WriteOperator;
import dev.sparkwebgpu.runtime.write.WriteOptions;
import dev.sparkwebgpu.runtime.write.WrittenLeaves;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;

/** Writes of Parquet files. The write is a stage of its own, which gathers batches of the size that makes good pages. */
public enum WriteRule implements OperatorRule {
    INSTANCE;

    @Override
    public boolean matches(SparkPlan operator) {
        // On Spark 3.5, our own node is a subclass.
        return operator.getClass() == WriteFilesExec.class;
    }

    @Override
    public Slot slot(SparkPlan operator) {
        return Slot.ALONE;
    }

    @Override
    public Optional<String> obstacle(SparkPlan operator) {
        WriteFilesExec write = (WriteFilesExec) operator;
        // A subclass may write in another way.
        if (write.fileFormat().getClass() != ParquetFileFormat.class) {
            return Optional.of("writing " + write.fileFormat() + " is not supported");
        }
        if (write.conf().maxConcurrentOutputFileWriters() > 0
                && (write.partitionColumns().nonEmpty() || write.bucketSpec().isDefined())) {
            return Optional.of(SQLConf.MAX_CONCURRENT_OUTPUT_FILE_WRITERS().key() + " is set");
        }
        if (write.child().output().size() == write.partitionColumns().size()) {
            return Optional.of("its files have no columns");
        }
        return Chains.typesOf(write.child()).stream()
                .filter(type -> !WrittenLeaves.supports(type))
                .findFirst()
                .map(type -> "the type " + type.catalogString() + " is not supported here")
                .or(() -> WriteOptions.unsupported(
                                write.session().sessionState().newHadoopConfWithOptions(write.options()))
                        .map(option -> "the option " + option + " is not supported"));
    }

    @Override
    public double pricePerRow(SparkPlan operator, RowWidth row) {
        return Prices.WRITING.of(row);
    }

    @Override
    public Optional<String> excess(List<SparkPlan> bottomUp) {
        return Optional.empty();
    }

    @Override
    public DeviceProgram program(List<SparkPlan> bottomUp) {
        return PageEncoder.OF_NO_COLUMNS;
    }

    /** Spark's writer reads the columns that choose each row's file. */
    @Override
    public boolean readsOnHost(FusedOperators operators) {
        return true;
    }

    @Override
    public CompiledStage compile(FusedOperators operators) {
        return CompiledStages.of(operators, new WriteOperator.Planned(), List.of());
    }
}
