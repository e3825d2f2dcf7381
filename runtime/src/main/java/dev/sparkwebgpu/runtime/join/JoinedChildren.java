package dev.sparkwebgpu.runtime.join;

import dev.sparkwebgpu.runtime.column.StageInput;
import dev.sparkwebgpu.runtime.task.CompiledStage;
import dev.sparkwebgpu.runtime.task.StageTask;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/** The input of a stage that has joins: its streamed child, with a table for each join. */
public record JoinedChildren(List<DataType> types, List<TableSource> tables) implements CompiledStage.Input {
    @Override
    public StageInput open(StageTask task) {
        StageInput streamed = task.openChild(0);
        JoinInput joined = new JoinInput(
                types, streamed, tables, tables.get(0) instanceof TableSource.Shuffled ? task.openChild(1) : null);
        task.atEnd(joined::close);
        task.device()
                .ifPresent(device -> joined.use(new TableMaker(
                        device.bufferCache(), task::runner, task.spills(), TableMaker.mostBytes(device))));
        return joined;
    }
}
