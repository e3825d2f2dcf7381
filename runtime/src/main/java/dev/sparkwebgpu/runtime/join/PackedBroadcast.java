package dev.sparkwebgpu.runtime.join;

import dev.sparkwebgpu.runtime.replay.LazilyDeserialized;
import dev.sparkwebgpu.runtime.spark.Memo;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.types.DataType;

/**
 * A broadcast of {@link BroadcastBlocks}, which a stage turns into a table. To the join that replays the stage, it looks
 * like a broadcast of Spark's own relation.
 */
public final class PackedBroadcast extends Broadcast<HashedRelation> {
    private static final long serialVersionUID = 1L;
    // Keys are compared by identity, because an array equals only itself.
    private static final Map<InternalRow[], Memo<HashedRelation>> RELATIONS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final Broadcast<InternalRow[]> records;
    private final List<DataType> types;
    private final LazilyDeserialized<BroadcastMode> mode;

    public PackedBroadcast(Broadcast<InternalRow[]> records, List<DataType> types, BroadcastMode mode) {
        super(records.id(), Scala.tag(HashedRelation.class));
        this.records = records;
        this.types = types;
        this.mode = new LazilyDeserialized<>(mode);
    }

    /** The array that all tasks of this process share. */
    InternalRow[] records() {
        return records.value();
    }

    BroadcastBlocks blocks() {
        return new BroadcastBlocks(types, Arrays.asList(records()));
    }

    /** Spark's code generator asks for this on the driver, and so it must cost nothing. */
    @Override
    public HashedRelation getValue() {
        return new DeferredRelation(this::relation);
    }

    private HashedRelation relation() {
        return RELATIONS.computeIfAbsent(records(), key -> new Memo<>()).get(() -> blocks().toRelation(mode.get()));
    }

    @Override
    public void doUnpersist(boolean blocking) {
        records.unpersist(blocking);
    }

    @Override
    public void doDestroy(boolean blocking) {
        records.destroy(blocking);
    }
}
