package dev.sparkwebgpu.functions.matrix;

import dev.sparkwebgpu.bridge.KryoBlock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The reduce side of one task: turns the shuffled blocks, which arrive sorted by key, into rows. */
final class TransposedRows implements Iterator<InternalRow> {
    private final Iterator<Tuple2<Long, byte[]>> blocks;
    private final RowOrder order;
    private final Stripes stripes;
    private final RowAssembler assembler;
    private final List<RowAssembler.Piece> pieces = new ArrayList<>();
    private @Nullable Tuple2<Long, byte[]> ahead;
    private int firstColumn;
    private int column;
    private int endColumn;

    TransposedRows(Iterator<Tuple2<Long, byte[]>> blocks, CellType cell, int partitions) {
        this.blocks = blocks;
        ahead = blocks.hasNext() ? blocks.next() : null;
        order = new RowOrder(
                take(BlockPartitioner.INDICES).stream().map(TileIndex::read).toList());
        stripes = new Stripes(order.columns(), partitions);
        assembler = new RowAssembler(cell, order);
    }

    @Override
    public boolean hasNext() {
        return column < endColumn || ahead != null;
    }

    @Override
    public InternalRow next() {
        if (column == endColumn) {
            if (ahead == null) {
                throw new NoSuchElementException();
            }
            load(BlockPartitioner.stripeOf(ahead._1()));
        }
        return assembler.assemble(column++, firstColumn, pieces);
    }

    private void load(int stripe) {
        pieces.clear();
        for (byte[] bytes : take(stripe)) {
            KryoBlock block = KryoBlock.read(bytes);
            pieces.add(new RowAssembler.Piece(order.placesOf(block.label(0)), block.validity(), block.values()));
        }
        firstColumn = stripes.firstColumn(stripe);
        column = firstColumn;
        endColumn = stripes.firstColumn(stripe + 1);
    }

    private List<byte[]> take(int stripe) {
        List<byte[]> taken = new ArrayList<>();
        while (ahead != null && BlockPartitioner.stripeOf(ahead._1()) == stripe) {
            taken.add(ahead._2());
            ahead = blocks.hasNext() ? blocks.next() : null;
        }
        return taken;
    }
}
