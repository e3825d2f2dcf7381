package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.bridge.KryoBlock;
import dev.sparkwebgpu.kernels.Sizes;
import dev.sparkwebgpu.kernels.device.Commands;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import scala.Tuple2;

/** The map side of one task: turns each batch of (index, values) into the keyed blocks that are shuffled. */
final class TileCutter {
    private final CellType cell;
    private final int partitions;
    private final TileIndexer indexer;
    private final Consumer<List<Plane>> transposer;
    private boolean lengthAnnounced;

    TileCutter(CellType cell, int partitions, TileIndexer indexer, Consumer<List<Plane>> transposer) {
        this.cell = cell;
        this.partitions = partitions;
        this.indexer = indexer;
        this.transposer = transposer;
    }

    List<Tuple2<Long, byte[]>> cut(BaseIntVector indices, ListVector values, int rows) {
        TileIndex index = indexer.index(indices, values, rows);
        List<Tuple2<Long, byte[]>> blocks = new ArrayList<>();
        addIndex(index, blocks);
        if (index.presentRows() > 0 && index.columns() > 0) {
            addStripes(index, values.getDataVector(), blocks);
        }
        return blocks;
    }

    private void addIndex(TileIndex index, List<Tuple2<Long, byte[]>> blocks) {
        boolean known = index.columns() != TileIndex.UNKNOWN;
        BitSet owners = known ? new Stripes(index.columns(), partitions).owners() : new BitSet();
        byte[] whole = index.toBytes();
        for (int partition = 0; partition < partitions; partition++) {
            long key = BlockPartitioner.key(partition, BlockPartitioner.INDICES);
            if (!known || owners.get(partition)) {
                blocks.add(new Tuple2<>(key, whole));
            } else if (!lengthAnnounced) {
                // Tell this partition the row length, once. A task with longer rows may send it stripes, and it must
                // then fail instead of returning rows of a ragged matrix.
                blocks.add(new Tuple2<>(key, index.firstRowOnly().toBytes()));
            }
        }
        lengthAnnounced = known;
    }

    private void addStripes(TileIndex index, FieldVector cells, List<Tuple2<Long, byte[]>> blocks) {
        Stripes stripes = new Stripes(index.columns(), partitions);
        int rows = index.presentRows();
        boolean hasNulls = cells.getNullCount() > 0;
        List<Commands.Span> values = new ArrayList<>();
        List<Commands.Span> validity = new ArrayList<>();
        for (int stripe = 0; stripe < stripes.count(); stripe++) {
            long first = (long) stripes.firstColumn(stripe) * rows;
            long end = (long) stripes.firstColumn(stripe + 1) * rows;
            KryoBlock block = KryoBlock.allocate(
                    hasNulls ? bytes(first, end, 1) : 0, bytes(first, end, cell.bits()), index.tile());
            values.add(new Commands.Span(Plane.wordStart(first, cell.bits()), block.values()));
            validity.add(new Commands.Span(Plane.wordStart(first, 1), block.validity()));
            blocks.add(new Tuple2<>(BlockPartitioner.key(stripes.partitionOf(stripe), stripe), block.bytes()));
        }
        List<Plane> planes = new ArrayList<>();
        planes.add(new Plane(cells.getDataBuffer(), rows, index.columns(), cell.bits(), values));
        if (hasNulls) {
            planes.add(new Plane(cells.getValidityBuffer(), rows, index.columns(), 1, validity));
        }
        transposer.accept(planes);
    }

    private static int bytes(long firstCell, long endCell, int bits) {
        return Math.toIntExact(Sizes.bytesOfBits(endCell * bits) - Plane.wordStart(firstCell, bits));
    }
}
