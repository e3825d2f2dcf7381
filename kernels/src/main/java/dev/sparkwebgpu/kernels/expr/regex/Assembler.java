package dev.sparkwebgpu.kernels.expr.regex;

import static java.util.Objects.requireNonNull;

import dev.sparkwebgpu.kernels.expr.regex.Instruction.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Lays out a program as the table that regex.wgsl describes. */
final class Assembler {
    private static final int HEADER_WORDS = 8;
    private static final int INSTRUCTION_WORDS = 4;
    private static final int GUARD_WORDS = 5;
    private static final int ANCHORED = 1;
    private static final int SPLITS_PAIRS = 2;
    private static final int STEPS_PER_BYTE = 64;

    private final Outlook outlook;
    private final boolean splitsPairs;
    private final List<Integer> words = new ArrayList<>();
    private final Map<List<Integer>, Integer> addresses = new HashMap<>();
    private final Map<List<CharacterSet>, Integer> classes = new HashMap<>();

    private Assembler(Node root, Compiler.Code code) {
        outlook = new Outlook(code);
        splitsPairs = outlook.maySplitPairs(root);
        words.addAll(Collections.nCopies(HEADER_WORDS + code.instructions().size() * INSTRUCTION_WORDS, 0));
    }

    /**
     * Compiles a pattern.
     *
     * @param groups the groups to capture, beginning with 0
     * @param result the one of them that a function gives
     */
    static byte[] assemble(Node root, List<Integer> groups, int result, Replacement replacement) {
        Compiler.Code code = Compiler.compile(root, groups);
        Assembler assembler = new Assembler(root, code);
        for (int index = 0; index < code.instructions().size(); index++) {
            assembler.put(
                    HEADER_WORDS + index * INSTRUCTION_WORDS,
                    assembler.encode(code.instructions().get(index)));
        }
        assembler.putHeader(code, groups, result, replacement);
        ByteBuffer bytes =
                ByteBuffer.allocate(assembler.words.size() * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        assembler.words.forEach(bytes::putInt);
        return bytes.array();
    }

    private void putHeader(Compiler.Code code, List<Integer> groups, int result, Replacement replacement) {
        BitSet starts = outlook.guardAt(code.entry());
        if (splitsPairs) {
            // The search must stop at each pair to notice it.
            starts.set(Outlook.BEYOND_ASCII);
        }
        List<Integer> items = replacement.items().stream()
                .map(item -> item < Replacement.FIRST_GROUP
                        ? item
                        : Replacement.FIRST_GROUP + 2 * groups.indexOf(item - Replacement.FIRST_GROUP))
                .toList();
        // A long list of alternatives takes a step for each of them at every byte.
        long forks = code.instructions().stream()
                .filter(instruction -> instruction.kind() == Kind.FORK)
                .count();
        put(
                0,
                List.of(
                        code.entry(),
                        (outlook.isAnchored() ? ANCHORED : 0) | (splitsPairs ? SPLITS_PAIRS : 0),
                        store(wordsOf(starts)),
                        STEPS_PER_BYTE + (int) forks,
                        2 * groups.size(),
                        2 * groups.indexOf(result),
                        store(items),
                        items.size()));
    }

    private List<Integer> encode(Instruction instruction) {
        int options = instruction.options();
        int second = instruction.second();
        int third = 0;
        if (instruction.kind() == Kind.FORK) {
            second = store(wordsOf(outlook.guardAt(instruction.next())));
            third = store(wordsOf(outlook.guardAt(instruction.first())));
        } else if (instruction.kind() == Kind.WORD_BOUNDARY) {
            third = storeClass(List.of(
                    requireNonNull(instruction.set()),
                    CharacterClasses.combiningMarks(),
                    CharacterClasses.lettersAndDigits()));
        } else if (instruction.kind() == Kind.RUN) {
            CharacterSet set = requireNonNull(instruction.set());
            third = storeClass(List.of(set));
            if ((options & Instruction.GIVES_BACK) != 0
                    && !outlook.guardAt(instruction.next()).intersects(Outlook.guardOf(set))) {
                options &= ~Instruction.GIVES_BACK;
            }
            if (splitsPairs) {
                options &= ~Instruction.LEADS;
            }
        }
        return List.of(
                instruction.kind().number | (options << 8) | (instruction.next() << 16),
                instruction.first(),
                second,
                third);
    }

    /** The class gives for each character the number, from 1, of the first set that has it, or else 0. */
    private int storeClass(List<CharacterSet> sets) {
        return classes.computeIfAbsent(sets, key -> {
            TreeSet<Integer> bounds = new TreeSet<>(List.of(CharacterSet.ASCII_END));
            sets.forEach(set -> bounds.addAll(set.bounds()));
            List<Integer> ranges = bounds.subSet(CharacterSet.ASCII_END, CharacterSet.END).stream()
                    .map(first -> (first << 2) | numberOfSet(sets, first))
                    .toList();
            List<Integer> table = wordsOf(Outlook.guardOf(sets.get(0)));
            table.add(ranges.size());
            table.addAll(ranges);
            return store(table);
        });
    }

    private static int numberOfSet(List<CharacterSet> sets, int codePoint) {
        for (int index = 0; index < sets.size(); index++) {
            if (sets.get(index).contains(codePoint)) {
                return index + 1;
            }
        }
        return 0;
    }

    private static List<Integer> wordsOf(BitSet guard) {
        List<Integer> bits = new ArrayList<>(Collections.nCopies(GUARD_WORDS, 0));
        guard.stream().forEach(bit -> bits.set(bit >> 5, bits.get(bit >> 5) | (1 << (bit & 31))));
        return bits;
    }

    private int store(List<Integer> table) {
        return addresses.computeIfAbsent(table, key -> {
            words.addAll(table);
            return words.size() - table.size();
        });
    }

    private void put(int address, List<Integer> values) {
        for (int index = 0; index < values.size(); index++) {
            words.set(address + index, values.get(index));
        }
    }
}
