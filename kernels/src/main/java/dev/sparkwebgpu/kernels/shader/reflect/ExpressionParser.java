package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses expressions and types, and reports the names in them to the scopes. */
final class ExpressionParser {
    private final Tokens tokens;
    private final Scopes scopes;

    ExpressionParser(Tokens tokens, Scopes scopes) {
        this.tokens = tokens;
        this.scopes = scopes;
    }

    Expression expression() {
        return binary(1, false);
    }

    List<Expression> arguments() {
        return tokens.list(Token.OPEN_PARENTHESIS, Token.CLOSE_PARENTHESIS, this::expression);
    }

    Expression.Name type() {
        int line = tokens.line();
        String name = tokens.expectWord();
        scopes.useTypeOrFunction(name);
        return new Expression.Name(name, templateArguments(name), line);
    }

    /** Parses {@code : type}, if it is there. */
    Expression.@Nullable Name optionalType() {
        return tokens.accept(Token.COLON) ? type() : null;
    }

    /** Parses {@code = expression}, if it is there. */
    @Nullable
    Expression optionalInitializer() {
        return tokens.accept(Token.ASSIGN) ? expression() : null;
    }

    /** Parses what follows the name of a constant or an override. */
    Declaration.Value value(boolean overridable) {
        Expression.Name type = optionalType();
        Expression initializer = optionalInitializer();
        if (initializer == null && !overridable) {
            throw tokens.unexpected("'='");
        }
        return new Declaration.Value(overridable, type, initializer);
    }

    /** Parses a template list if one follows the name. */
    List<Expression> templateArguments(String name) {
        if (tokens.peek() != Token.LESS) {
            return List.of();
        }
        tokens.enter(Token.LESS);
        List<Expression> arguments = new ArrayList<>();
        boolean closed;
        do {
            arguments.add(templateArgument(name, arguments.size()));
            boolean comma = tokens.accept(Token.COMMA);
            closed = tokens.acceptTemplateEnd();
            if (!closed && !comma) {
                throw tokens.unexpected("'>'");
            }
        } while (!closed);
        tokens.leave();
        return arguments;
    }

    private Expression templateArgument(String name, int position) {
        // Address spaces, access modes and texel formats are not names: a module may declare its own "read".
        if (name.equals("var") || name.startsWith("texture_storage_") || (name.equals("ptr") && position != 1)) {
            int line = tokens.line();
            return new Expression.Name(tokens.expectWord(), List.of(), line);
        }
        return position == 0 || name.equals("ptr") ? type() : binary(1, true);
    }

    private Expression binary(int lowestPrecedence, boolean inTemplate) {
        Expression left = unary();
        while (tokens.peek().precedence >= lowestPrecedence && !(inTemplate && endsTemplate(tokens.peek()))) {
            Token operator = tokens.peek();
            int line = tokens.line();
            tokens.advance();
            Expression right = binary(operator.precedence + 1, inTemplate);
            left = new Expression.Binary(operator, left, right, line, above(Math.max(left.depth(), right.depth())));
        }
        return left;
    }

    private static boolean endsTemplate(Token token) {
        return token == Token.GREATER || token == Token.GREATER_OR_EQUAL || token == Token.SHIFT_RIGHT;
    }

    /** Parses an expression with no binary operator outside brackets, as the left side of an assignment is. */
    Expression unary() {
        Token operator = tokens.peek();
        return switch (operator) {
            case MINUS, NOT, COMPLEMENT, TIMES, AND -> {
                int line = tokens.line();
                tokens.enter(operator);
                Expression operand = unary();
                tokens.leave();
                yield new Expression.Unary(operator, operand, line, above(operand.depth()));
            }
            default -> accesses(primary());
        };
    }

    private Expression accesses(Expression base) {
        Expression result = base;
        while (true) {
            int line = tokens.line();
            if (tokens.accept(Token.DOT)) {
                result = new Expression.Member(result, tokens.expectWord(), line, above(result.depth()));
            } else if (tokens.peek() == Token.OPEN_BRACKET) {
                Expression index = enclosed(Token.OPEN_BRACKET, Token.CLOSE_BRACKET);
                result = new Expression.Index(result, index, line, above(Math.max(result.depth(), index.depth())));
            } else {
                return result;
            }
        }
    }

    private Expression primary() {
        int line = tokens.line();
        return switch (tokens.peek()) {
            case NUMBER -> new Expression.Literal(tokens.expectNumber(), line);
            case OPEN_PARENTHESIS -> enclosed(Token.OPEN_PARENTHESIS, Token.CLOSE_PARENTHESIS);
            case WORD -> nameOrCall(tokens.expectWord(), line);
            default -> throw tokens.unexpected("an expression");
        };
    }

    private Expression nameOrCall(String name, int line) {
        if (name.equals("true") || name.equals("false")) {
            return new Expression.Literal(name, line);
        }
        // The compiler goes by the name, not by WGSL's template discovery, so f(a < b, c > d) has two comparisons.
        boolean templated = tokens.peek() == Token.LESS && PredeclaredTypes.isTemplatedCallee(name);
        if (!templated && tokens.peek() != Token.OPEN_PARENTHESIS) {
            return new Expression.Name(scopes.useValue(name), List.of(), line);
        }
        scopes.useTypeOrFunction(name);
        Expression.Name callee = new Expression.Name(name, templateArguments(name), line);
        List<Expression> arguments = arguments();
        return new Expression.Call(
                callee, arguments, line, above(Math.max(Expression.deepest(arguments), callee.depth())));
    }

    private Expression enclosed(Token opening, Token closing) {
        tokens.enter(opening);
        Expression inner = expression();
        tokens.expect(closing);
        tokens.leave();
        return inner;
    }

    /** The depth of an operation whose deepest operand has the given one. */
    private int above(int depth) {
        if (depth >= WgslReflection.MAX_EXPRESSION_DEPTH) {
            throw new WgslException(
                    tokens.line(),
                    "an expression chains more than " + WgslReflection.MAX_EXPRESSION_DEPTH
                            + " operations; split it with let");
        }
        return depth + 1;
    }
}
