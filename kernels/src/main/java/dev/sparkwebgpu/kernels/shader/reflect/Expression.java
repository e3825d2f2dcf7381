package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.List;

/** An expression or a type, as written. */
sealed interface Expression {
    int line();

    /** The operations on the longest path to a leaf. Operations keep theirs, so that checking it is cheap. */
    default int depth() {
        return 0;
    }

    static int deepest(List<Expression> expressions) {
        int depth = 0;
        for (int i = 0; i < expressions.size(); i++) {
            depth = Math.max(depth, expressions.get(i).depth());
        }
        return depth;
    }

    /** A number, {@code true} or {@code false}. */
    record Literal(String text, int line) implements Expression {}

    record Name(String name, List<Expression> templateArguments, int line) implements Expression {
        @Override
        public int depth() {
            return deepest(templateArguments);
        }
    }

    record Call(Name callee, List<Expression> arguments, int line, int depth) implements Expression {}

    record Unary(Token operator, Expression operand, int line, int depth) implements Expression {}

    record Binary(Token operator, Expression left, Expression right, int line, int depth) implements Expression {}

    record Index(Expression base, Expression index, int line, int depth) implements Expression {}

    record Member(Expression base, String member, int line, int depth) implements Expression {}
}
