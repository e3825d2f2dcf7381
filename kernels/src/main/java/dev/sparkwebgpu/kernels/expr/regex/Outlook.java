package dev.sparkwebgpu.kernels.expr.regex;

import dev.sparkwebgpu.kernels.expr.regex.Instruction.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** What a program can do from an instruction before it consumes a character. */
final class Outlook {
    // A guard has a bit for each ASCII character, and these two.
    static final int BEYOND_ASCII = CharacterSet.ASCII_END;
    static final int END_OF_TEXT = BEYOND_ASCII + 1;

    private final Compiler.Code code;

    Outlook(Compiler.Code code) {
        this.code = code;
    }

    /** The guard that admits the members of a set. */
    static BitSet guardOf(CharacterSet set) {
        BitSet guard = new BitSet();
        for (int index = 0; index < set.bounds().size(); index += 2) {
            guard.set(
                    Math.min(set.bounds().get(index), BEYOND_ASCII),
                    Math.min(set.bounds().get(index + 1), END_OF_TEXT));
        }
        return guard;
    }

    /** What may come next in the text, unless the program is to fail from here without any effect. */
    BitSet guardAt(int index) {
        BitSet guard = new BitSet();
        for (Instruction instruction : reachable(index, Outlook::isEndAnchor)) {
            if (isEndAnchor(instruction)) {
                List.of((int) '\n', (int) '\r', BEYOND_ASCII, END_OF_TEXT).forEach(guard::set);
            } else if (instruction.kind() == Kind.CHARACTER) {
                guard.set(Math.min(instruction.first(), BEYOND_ASCII));
            } else if (instruction.kind() == Kind.RUN && instruction.set() != null) {
                guard.or(guardOf(instruction.set()));
            } else if (instruction.kind() == Kind.BACK || needsNoCharacter(instruction)) {
                guard.set(0, END_OF_TEXT + 1);
            }
        }
        return guard;
    }

    /** Whether a match can begin only at the start of the text. */
    boolean isAnchored() {
        Predicate<Instruction> isStart =
                instruction -> instruction.kind() == Kind.ANCHOR && instruction.first() == Node.Place.TEXT_START.number;
        return reachable(code.entry(), isStart).stream()
                .allMatch(instruction -> isStart.test(instruction)
                        || List.of(Kind.FORK, Kind.SAVE).contains(instruction.kind()));
    }

    /**
     * Whether Java might begin a match between the halves of a surrogate pair. No anchor or word boundary holds there. A
     * pattern that consumes the second half has already matched at the first, unless it can be empty or looks around.
     */
    boolean maySplitPairs(Node root) {
        boolean halvesDiffer = root.shortest() == 0
                || root.has(node -> node instanceof Node.Lookaround
                        || node instanceof Node.Atomic
                        || (node instanceof Node.WordBoundary boundary && boundary.negated()));
        Predicate<Instruction> failsThere = instruction -> instruction.kind() == Kind.ANCHOR
                || (instruction.kind() == Kind.WORD_BOUNDARY && instruction.first() == 0);
        return reachable(code.entry(), failsThere).stream().anyMatch(instruction -> switch (instruction.kind()) {
            case RUN ->
                halvesDiffer && instruction.set() != null && instruction.set().hasSurrogates();
            case BACK -> instruction.first() == 1;
            default -> needsNoCharacter(instruction);
        });
    }

    private static boolean needsNoCharacter(Instruction instruction) {
        return List.of(Kind.MATCH, Kind.CUT, Kind.REFERENCE).contains(instruction.kind());
    }

    private static boolean isEndAnchor(Instruction instruction) {
        return instruction.kind() == Kind.ANCHOR && instruction.first() >= Node.Place.TEXT_END.number;
    }

    private List<Instruction> reachable(int start, Predicate<Instruction> isLast) {
        List<Instruction> found = new ArrayList<>();
        BitSet seen = new BitSet();
        Deque<Integer> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            int index = pending.pop();
            if (!seen.get(index)) {
                seen.set(index);
                Instruction instruction = code.instructions().get(index);
                found.add(instruction);
                if (!isLast.test(instruction)) {
                    pending.addAll(instruction.successorsInPlace());
                }
            }
        }
        return found;
    }
}
