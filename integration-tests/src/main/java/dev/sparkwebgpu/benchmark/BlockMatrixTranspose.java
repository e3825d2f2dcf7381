package dev.sparkwebgpu.benchmark;

import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.mllib.linalg.DenseVector;
import org.apache.spark.mllib.linalg.distributed.IndexedRow;
import org.apache.spark.mllib.linalg.distributed.IndexedRowMatrix;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;

/** MLlib's way to transpose rows of (bigint, array of double). No other workload needs MLlib's jars. */
final class BlockMatrixTranspose {
    private BlockMatrixTranspose() {}

    /** It is told the size, which it would otherwise scan for, and its rows are never boxed. */
    static Dataset<Row> of(Dataset<Row> matrix, long rows, int columns) {
        JavaRDD<IndexedRow> input = matrix.queryExecution()
                .toRdd()
                .toJavaRDD()
                .map(row -> new IndexedRow(
                        row.getLong(0), new DenseVector(row.getArray(1).toDoubleArray())));
        JavaRDD<InternalRow> output = new IndexedRowMatrix(input.rdd(), rows, columns)
                .toBlockMatrix()
                .transpose()
                .toIndexedRowMatrix()
                .rows()
                .toJavaRDD()
                .map(row -> new GenericInternalRow(new Object[] {
                    row.index(), UnsafeArrayData.fromPrimitiveArray(row.vector().toArray())
                }));
        var spark = (org.apache.spark.sql.classic.SparkSession) matrix.sparkSession();
        return spark.internalCreateDataFrame(output.rdd(), matrix.schema(), false);
    }
}
