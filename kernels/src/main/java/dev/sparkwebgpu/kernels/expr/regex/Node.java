package dev.sparkwebgpu.kernels.expr.regex;

import java.util.List;
import java.util.function.Predicate;

/** A part of a parsed pattern. Lengths count characters. */
sealed interface Node {
    int UNBOUNDED = Integer.MAX_VALUE;

    default List<Node> children() {
        return List.of();
    }

    default int shortest() {
        return saturated(children().stream().mapToLong(Node::shortest).sum());
    }

    default int longest() {
        return saturated(children().stream().mapToLong(Node::longest).sum());
    }

    /** Whether this node or any within it passes a test. */
    default boolean has(Predicate<Node> test) {
        return test.test(this) || children().stream().anyMatch(child -> child.has(test));
    }

    private static int saturated(long length) {
        return (int) Math.min(length, UNBOUNDED);
    }

    /** One character of a set. */
    record One(CharacterSet set) implements Node {
        public One {
            Refusal.CHARACTER.when(set.hasOnlySomeSurrogates());
        }

        @Override
        public int shortest() {
            return 1;
        }

        @Override
        public int longest() {
            return 1;
        }
    }

    record Sequence(List<Node> children) implements Node {}

    record Alternatives(List<Node> children) implements Node {
        @Override
        public int shortest() {
            return children.stream().mapToInt(Node::shortest).min().orElseThrow();
        }

        @Override
        public int longest() {
            return children.stream().mapToInt(Node::longest).max().orElseThrow();
        }
    }

    /** A node with one other inside it. */
    sealed interface Wrapper extends Node {
        Node body();

        @Override
        default List<Node> children() {
            return List.of(body());
        }
    }

    record Group(int number, Node body) implements Wrapper {}

    record Atomic(Node body) implements Wrapper {}

    enum Greed {
        GREEDY,
        LAZY,
        /** Only for a body of one character. */
        POSSESSIVE
    }

    record Repeat(Node body, int least, int most, Greed greed) implements Wrapper {
        @Override
        public int shortest() {
            return saturated((long) body.shortest() * least);
        }

        @Override
        public int longest() {
            return saturated((long) body.longest() * most);
        }

        boolean isOptional() {
            return least == 0 && most == 1;
        }
    }

    record Lookaround(Node body, boolean behind, boolean negated) implements Wrapper {
        @Override
        public int shortest() {
            return 0;
        }

        @Override
        public int longest() {
            return 0;
        }
    }

    /** The numbers are those of the constants in regex.wgsl. */
    enum Place {
        TEXT_START(0),
        LINE_START(1),
        TEXT_END(2),
        LINE_END(3),
        LAST_LINE_END(4);

        final int number;

        Place(int number) {
            this.number = number;
        }
    }

    record Anchor(Place place, boolean unixLines) implements Node {}

    record WordBoundary(CharacterSet wordCharacters, boolean negated) implements Node {}

    /** The escape {@code \R}. */
    record LineBreak(Node body) implements Wrapper {}

    record Reference(int group) implements Node {
        @Override
        public int longest() {
            return UNBOUNDED;
        }
    }
}
