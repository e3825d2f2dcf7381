package dev.sparkwebgpu.kernels.op.select;

import dev.sparkwebgpu.kernels.Sizes;
import java.util.List;
import java.util.stream.Stream;

/** The columns that have one value for each slot of a level: the output's own, or the elements of one list. */
record Layer(List<Group> groups) {
    /** The columns that one kernel writes. */
    record Group(Pass pass, List<OutputColumn> outputColumns) {}

    List<OutputColumn> outputColumns() {
        return groups.stream().flatMap(group -> group.outputColumns().stream()).toList();
    }

    Stream<Pass> passes() {
        return Stream.concat(
                groups.stream().map(Group::pass),
                outputColumns().stream()
                        .flatMap(outputColumn -> Stream.ofNullable(outputColumn.elements()))
                        .flatMap(Layer::passes));
    }

    /** The bytes that a row takes in the output or in scratch, whichever is more. */
    long bytesPerRow() {
        long outputBits = outputColumns().stream()
                .mapToLong(outputColumn -> outputColumn.bitsPerRow() + 1L)
                .sum();
        long scratchBytes =
                outputColumns().stream().mapToLong(OutputColumn::countsPerRow).sum() * 2 * Integer.BYTES;
        long heapBytes =
                groups.stream().mapToLong(group -> group.pass().heapBytes()).sum();
        return Math.max(Sizes.bytesOfBits(outputBits) + heapBytes, TextHeap.scratchFor(heapBytes, scratchBytes));
    }
}
