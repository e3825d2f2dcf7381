package dev.sparkwebgpu.runtime.join;

import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Spark's hashed relation, built when a replay first searches it. Spark's generated code names this class. */
public final class DeferredRelation implements HashedRelation {
    private final Supplier<HashedRelation> shared;
    private @Nullable HashedRelation own;

    DeferredRelation(Supplier<HashedRelation> shared) {
        this.shared = shared;
    }

    private HashedRelation own() {
        if (own == null) {
            own = shared.get().asReadOnlyCopy();
        }
        return own;
    }

    /** Spark's code for repeated keys is also right for unique ones. */
    @Override
    public boolean keyIsUnique() {
        return false;
    }

    @Override
    public DeferredRelation asReadOnlyCopy() {
        return new DeferredRelation(shared);
    }

    @Override
    public Iterator<InternalRow> get(InternalRow key) {
        return own().get(key);
    }

    @Override
    public Iterator<InternalRow> get(long key) {
        return own().get(key);
    }

    @Override
    public InternalRow getValue(InternalRow key) {
        return own().getValue(key);
    }

    @Override
    public InternalRow getValue(long key) {
        return own().getValue(key);
    }

    @Override
    public Iterator<InternalRow> keys() {
        return own().keys();
    }

    @Override
    public long estimatedSize() {
        return own().estimatedSize();
    }

    /** Other tasks may still be searching the relation. */
    @Override
    public void close() {}
}
