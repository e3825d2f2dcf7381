package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.List;

/** Walks one function's body for the names it uses and the limits it must keep. It builds no tree. */
final class StatementParser {
    private final Tokens tokens;
    private final Scopes scopes;
    private final ExpressionParser expressions;
    private final AttributeParser attributes;
    private final List<Declaration.Local> variables = new ArrayList<>();
    private int returns;

    /** The compiler nests each {@code else if} in the one before, so the arms of enclosing chains add up. */
    private int elseIfArms;

    StatementParser(Tokens tokens, Scopes scopes, ExpressionParser expressions, AttributeParser attributes) {
        this.tokens = tokens;
        this.scopes = scopes;
        this.expressions = expressions;
        this.attributes = attributes;
    }

    Declaration.Block functionBody() {
        attributes.attributes();
        int statementsAt = tokens.offset() + 1;
        int before = tokens.count();
        block();
        return new Declaration.Block(statementsAt, tokens.count() - before, variables);
    }

    private void block() {
        attributes.attributes();
        int line = tokens.line();
        tokens.enter(Token.OPEN_BRACE);
        int scope = scopes.open();
        while (!tokens.accept(Token.CLOSE_BRACE)) {
            if (tokens.peek() == Token.END) {
                throw new WgslException(line, "'{' is never closed");
            }
            statement();
        }
        scopes.close(scope);
        tokens.leave();
    }

    private void statement() {
        attributes.attributes();
        if (tokens.peek() == Token.OPEN_BRACE || tokens.accept("loop") || tokens.accept("continuing")) {
            block();
        } else if (tokens.accept("if")) {
            ifChain();
        } else if (tokens.accept("for")) {
            forLoop();
        } else if (tokens.accept("while")) {
            conditionAndBlock();
        } else if (tokens.accept("switch")) {
            switchCases();
        } else {
            simpleStatementUntil(Token.SEMICOLON);
        }
    }

    private void conditionAndBlock() {
        expressions.expression();
        block();
    }

    private void ifChain() {
        int enclosingArms = elseIfArms;
        conditionAndBlock();
        while (tokens.accept("else")) {
            int line = tokens.line();
            if (!tokens.accept("if")) {
                block();
                break;
            }
            if (++elseIfArms > WgslReflection.MAX_ELSE_IF_ARMS) {
                throw new WgslException(
                        line, "more than " + WgslReflection.MAX_ELSE_IF_ARMS + " else-if arms are chained; use switch");
            }
            conditionAndBlock();
        }
        elseIfArms = enclosingArms;
    }

    private void forLoop() {
        int scope = scopes.open();
        tokens.expect(Token.OPEN_PARENTHESIS);
        simpleStatementUntil(Token.SEMICOLON);
        optionalExpressionUntil(Token.SEMICOLON);
        tokens.expect(Token.SEMICOLON);
        simpleStatementUntil(Token.CLOSE_PARENTHESIS);
        block();
        scopes.close(scope);
    }

    private void switchCases() {
        expressions.expression();
        attributes.attributes();
        tokens.enter(Token.OPEN_BRACE);
        while (!tokens.accept(Token.CLOSE_BRACE)) {
            if (tokens.accept("case")) {
                caseSelectors();
            } else if (!tokens.accept("default")) {
                throw tokens.unexpected("'case' or 'default'");
            }
            tokens.accept(Token.COLON);
            block();
        }
        tokens.leave();
    }

    private void caseSelectors() {
        do {
            if (!tokens.accept("default")) {
                expressions.expression();
            }
        } while (tokens.accept(Token.COMMA) && tokens.peek() != Token.COLON && tokens.peek() != Token.OPEN_BRACE);
    }

    /** A statement with no block in it, which may be empty. */
    private void simpleStatementUntil(Token end) {
        switch (tokens.peekWord()) {
            case "let", "const", "var" -> localDeclaration();
            case "return" -> {
                countReturn();
                tokens.advance();
                optionalExpressionUntil(end);
            }
            case "const_assert" -> {
                tokens.advance();
                expressions.expression();
            }
            case "break" -> {
                tokens.advance();
                if (tokens.accept("if")) {
                    expressions.expression();
                }
            }
            case "continue", "discard" -> tokens.advance();
            default -> {
                if (tokens.peek() != end) {
                    assignmentOrCall();
                }
            }
        }
        tokens.expect(end);
    }

    private void countReturn() {
        if (++returns > WgslReflection.MAX_RETURNS) {
            throw new WgslException(
                    tokens.line(), "a function has more than " + WgslReflection.MAX_RETURNS + " return statements");
        }
    }

    private void localDeclaration() {
        String keyword = tokens.expectWord();
        expressions.templateArguments(keyword);
        int line = tokens.line();
        String name = tokens.expectWord();
        if (keyword.equals("const")) {
            scopes.declareConstant(name, line, () -> expressions.value(false));
            return;
        }
        Expression.Name type = expressions.optionalType();
        Expression initializer = expressions.optionalInitializer();
        if (keyword.equals("var")) {
            variables.add(new Declaration.Local(name, type, initializer, line));
        }
        // Only now: in "let tile = tile[0]" the second is still the outer one.
        scopes.declare(name);
    }

    private void assignmentOrCall() {
        Expression target = expressions.unary();
        if (tokens.accept(Token.ASSIGN) || tokens.accept(Token.COMPOUND_ASSIGN)) {
            expressions.expression();
        } else if (!(target instanceof Expression.Call
                || tokens.accept(Token.INCREMENT)
                || tokens.accept(Token.DECREMENT))) {
            throw tokens.unexpected("an assignment or a call");
        }
    }

    private void optionalExpressionUntil(Token end) {
        if (tokens.peek() != end) {
            expressions.expression();
        }
    }
}
