package dev.sparkwebgpu.runtime.cache;

import dev.sparkwebgpu.runtime.column.SparkTypes;
import dev.sparkwebgpu.runtime.spark.Chains;
import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.columnar.SimpleMetricsCachedBatchSerializer;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatch;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.storage.StorageLevel;
import scala.collection.immutable.Seq;

/** Makes {@code df.cache()} store Arrow batches. It needs no device, and leaves the pruning of batches to Spark. */
public final class ArrowCacheSerializer extends SimpleMetricsCachedBatchSerializer {
    private static final long serialVersionUID = 1L;

    /** The cache takes rows. Otherwise Spark would convert a plan of rows to columns first, which it cannot do for every type. */
    @Override
    public boolean supportsColumnarInput(Seq<Attribute> schema) {
        return false;
    }

    @Override
    public RDD<CachedBatch> convertColumnarBatchToCachedBatch(
            RDD<ColumnarBatch> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf) {
        throw new IllegalStateException("The cache takes rows");
    }

    @Override
    public RDD<CachedBatch> convertInternalRowToCachedBatch(
            RDD<InternalRow> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf) {
        List<DataType> types = storedTypesOf(schema);
        int batchRows = conf.columnBatchSize();
        boolean compresses = conf.useCompression();
        return Scala.mapPartitions(
                input, CachedBatch.class, (partition, rows) -> new CacheWriter(rows, types, batchRows, compresses));
    }

    @Override
    public boolean supportsColumnarOutput(StructType schema) {
        return schema.forall(field -> SparkTypes.isArrow(field.dataType()));
    }

    @Override
    public RDD<ColumnarBatch> convertCachedBatchToColumnarBatch(
            RDD<CachedBatch> input, Seq<Attribute> cached, Seq<Attribute> selected, SQLConf conf) {
        CacheReader.Selection selection = select(input, cached, selected);
        if (!selection.types().stream().allMatch(SparkTypes::isArrow)) {
            throw new IllegalArgumentException(
                    "The cache gives only rows, and no vectors, of the types " + selection.types());
        }
        return Scala.mapPartitions(input, ColumnarBatch.class, (partition, batches) -> {
            CacheReader reader = new CacheReader(selection, partition);
            return Scala.mapped(batches, batch -> new CachedColumns(reader, stored(batch)));
        });
    }

    @Override
    public RDD<InternalRow> convertCachedBatchToInternalRow(
            RDD<CachedBatch> input, Seq<Attribute> cached, Seq<Attribute> selected, SQLConf conf) {
        CacheReader.Selection selection = select(input, cached, selected);
        return Scala.mapPartitions(input, InternalRow.class, (partition, batches) -> {
            CacheReader reader = new CacheReader(selection, partition);
            return Scala.concat(Scala.mapped(batches, batch -> reader.rows(stored(batch))));
        });
    }

    private static StoredBatch stored(CachedBatch batch) {
        return new StoredBatch((DefaultCachedBatch) batch);
    }

    private static CacheReader.Selection select(RDD<?> pruned, Seq<Attribute> cached, Seq<Attribute> selected) {
        RDD<?> stored = pruned;
        while (!stored.getStorageLevel().isValid() && stored.dependencies().size() == 1) {
            stored = stored.dependencies().head().rdd();
        }
        List<ExprId> ids = Scala.list(cached).stream().map(Attribute::exprId).toList();
        return new CacheReader.Selection(
                stored.id(),
                Scala.list(selected).stream()
                        .map(column -> ids.indexOf(column.exprId()))
                        .toList(),
                storedTypesOf(selected));
    }

    /** A TIME, which Spark 4.0 has no class for, is kept as the long that it is in rows and vectors. */
    private static List<DataType> storedTypesOf(Seq<Attribute> columns) {
        return Chains.typesOf(columns).stream()
                .map(type -> type.typeName().startsWith("time(") ? DataTypes.LongType : type)
                .toList();
    }
}
