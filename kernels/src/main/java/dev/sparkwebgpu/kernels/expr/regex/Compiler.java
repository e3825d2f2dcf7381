package dev.sparkwebgpu.kernels.expr.regex;

import dev.sparkwebgpu.kernels.expr.regex.Instruction.Kind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a pattern into instructions. It works from the end, so that each instruction knows its successor. */
final class Compiler {
    // The sizes of these are fixed in regex.wgsl.
    private static final int MOST_INSTRUCTIONS = 1 << 13;
    private static final int MOST_SLOTS = 28;
    private static final int LONGEST_LOOKBEHIND = 64;

    /** Instructions, and the index of the first to run. */
    record Code(List<Instruction> instructions, int entry) {}

    private final List<Instruction> instructions = new ArrayList<>();
    private final List<Integer> groups;
    private final IdentityHashMap<Node, Integer> slots = new IdentityHashMap<>();
    private final @Nullable Node leader;

    private Compiler(List<Integer> groups, @Nullable Node leader) {
        this.groups = groups;
        this.leader = leader;
    }

    /** Each of {@code groups}, which begin with 0, gets two slots in turn. No other group is captured. */
    static Code compile(Node root, List<Integer> groups) {
        Refusal.SIZE.when(2 * groups.size() > MOST_SLOTS);
        Compiler compiler = new Compiler(groups, root.has(Node.Reference.class::isInstance) ? null : leader(root));
        int entry = compiler.node(root, compiler.add(Kind.MATCH, 0, 0, 0));
        return new Code(compiler.instructions, entry);
    }

    /** The unbounded repetition of one character with which every match begins. */
    private static @Nullable Node leader(Node node) {
        if ((node instanceof Node.Sequence || node instanceof Node.Group)
                && !node.children().isEmpty()) {
            return leader(node.children().get(0));
        }
        return node instanceof Node.Repeat repeat
                        && repeat.body() instanceof Node.One
                        && repeat.most() == Node.UNBOUNDED
                ? node
                : null;
    }

    /** Adds the instructions of a node, and returns the index of the first. */
    private int node(Node node, int next) {
        if (node instanceof Node.One one) {
            return one.set().isSingle()
                    ? add(Kind.CHARACTER, next, one.set().bounds().get(0), 0)
                    : run(one, 1, 1, 0, next);
        }
        if (node instanceof Node.Alternatives) {
            List<Node> options = node.children();
            int entry = node(options.get(options.size() - 1), next);
            for (int index = options.size() - 2; index >= 0; index--) {
                entry = add(Kind.FORK, node(options.get(index), next), entry, 0);
            }
            return entry;
        }
        if (node instanceof Node.Group group && groups.contains(group.number())) {
            int slot = 2 * groups.indexOf(group.number());
            return add(Kind.SAVE, node(group.body(), add(Kind.SAVE, next, slot + 1, 0)), slot, 0);
        }
        if (node instanceof Node.Repeat repeat) {
            return repeat(repeat, next);
        }
        if (node instanceof Node.Atomic atomic) {
            return add(Kind.ENTER, node(atomic.body(), add(Kind.CUT, next, slot(node), 0)), slot(node), 0);
        }
        if (node instanceof Node.Lookaround look) {
            return lookaround(look, next);
        }
        if (node instanceof Node.Anchor anchor) {
            return add(Kind.ANCHOR, next, anchor.place().number, anchor.unixLines() ? 1 : 0);
        }
        if (node instanceof Node.WordBoundary boundary) {
            return add(new Instruction(
                    Kind.WORD_BOUNDARY, next, boundary.negated() ? 1 : 0, 0, 0, boundary.wordCharacters()));
        }
        if (node instanceof Node.Reference reference) {
            return add(Kind.REFERENCE, next, 2 * groups.indexOf(reference.group()), 0);
        }
        int entry = next;
        for (int index = node.children().size() - 1; index >= 0; index--) {
            entry = node(node.children().get(index), entry);
        }
        return entry;
    }

    @SuppressWarnings("ReferenceEquality") // An equal repetition later in the pattern does not lead.
    private int repeat(Node.Repeat repeat, int next) {
        int options = repeat == leader ? Instruction.LEADS : 0;
        if (repeat.body() instanceof Node.One one && repeat.greed() != Node.Greed.LAZY) {
            int givesBack = repeat.greed() == Node.Greed.GREEDY ? Instruction.GIVES_BACK : 0;
            return run(one, repeat.least(), repeat.most(), options | givesBack, next);
        }
        int entry = next;
        if (repeat.most() == Node.UNBOUNDED) {
            // The fork needs an index before its body can lead back to it.
            entry = add(Kind.FAIL, 0, 0, 0);
            instructions.set(entry, fork(repeat, turn(repeat, options, entry, next), next));
        } else {
            for (int count = repeat.least(); count < repeat.most(); count++) {
                entry = add(fork(repeat, turn(repeat, options, entry, next), next));
            }
        }
        for (int count = 0; count < repeat.least(); count++) {
            entry = turn(repeat, 0, entry, next);
        }
        return entry;
    }

    private static Instruction fork(Node.Repeat repeat, int turn, int exit) {
        return repeat.greed() == Node.Greed.LAZY
                ? Instruction.of(Kind.FORK, exit, turn, 0)
                : Instruction.of(Kind.FORK, turn, exit, 0);
    }

    /** As in Java, a turn that consumes nothing is the last, even if more are required. */
    private int turn(Node.Repeat repeat, int options, int next, int exit) {
        if (repeat.body() instanceof Node.One one) {
            return run(one, 1, 1, options, next);
        }
        if (repeat.most() == 1 || repeat.body().shortest() > 0) {
            return node(repeat.body(), next);
        }
        int slot = slot(repeat);
        return add(Kind.SAVE, node(repeat.body(), add(Kind.PROGRESS, next, slot, exit)), slot, 0);
    }

    private int run(Node.One one, int least, int most, int options, int next) {
        return add(new Instruction(Kind.RUN, next, least, most, options, one.set()));
    }

    private int lookaround(Node.Lookaround look, int next) {
        int slot = slot(look);
        int found = add(Kind.CUT, look.negated() ? add(Kind.FAIL, 0, 0, 0) : next, slot, 1);
        int body = look.behind() ? behind(look.body(), add(Kind.ARRIVE, found, slot, 0)) : node(look.body(), found);
        return add(Kind.ENTER, look.negated() ? add(Kind.FORK, body, next, 0) : body, slot, 0);
    }

    /** Steps back by each length that the body can have, shortest first. */
    private int behind(Node body, int arrive) {
        Refusal.SIZE.when(body.longest() > LONGEST_LOOKBEHIND);
        int touchesPairs =
                body.has(node -> node instanceof Node.One one && one.set().touchesPairs()) ? 1 : 0;
        int start = node(body, arrive);
        int entry = start;
        for (int length = body.longest() - 1; length >= 0; length--) {
            entry = add(Kind.BACK, entry, touchesPairs, 0);
            if (length >= body.shortest()) {
                entry = add(Kind.FORK, start, entry, 0);
            }
        }
        return entry;
    }

    /** The copies of one node never run within each other, so they share a slot. */
    private int slot(Node node) {
        int slot = slots.computeIfAbsent(node, key -> 2 * groups.size() + slots.size());
        Refusal.SIZE.when(slot >= MOST_SLOTS);
        return slot;
    }

    private int add(Kind kind, int next, int first, int second) {
        return add(Instruction.of(kind, next, first, second));
    }

    private int add(Instruction instruction) {
        Refusal.SIZE.when(instructions.size() == MOST_INSTRUCTIONS);
        instructions.add(instruction);
        return instructions.size() - 1;
    }
}
