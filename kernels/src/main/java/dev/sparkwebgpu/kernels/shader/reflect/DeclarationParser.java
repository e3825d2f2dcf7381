package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses a module into its declarations. */
final class DeclarationParser {
    private final Tokens tokens;
    private final Scopes scopes = new Scopes();
    private final ExpressionParser expressions;
    private final AttributeParser attributes;

    DeclarationParser(String source) {
        tokens = new Tokens(source);
        expressions = new ExpressionParser(tokens, scopes);
        attributes = new AttributeParser(tokens, expressions);
    }

    List<Declaration> parse() {
        List<Declaration> declarations = new ArrayList<>();
        while (tokens.peek() != Token.END) {
            if (!skipUnnamed()) {
                declarations.add(declaration());
            }
        }
        declarations.addAll(scopes.localConstants());
        return declarations;
    }

    /** Skips a directive, an assertion or a stray semicolon. */
    private boolean skipUnnamed() {
        if (tokens.accept("enable") || tokens.accept("requires")) {
            attributes.skipWordsUntil(Token.SEMICOLON);
        } else if (tokens.accept("diagnostic")) {
            tokens.expect(Token.OPEN_PARENTHESIS);
            attributes.skipWordsUntil(Token.CLOSE_PARENTHESIS);
            tokens.expect(Token.SEMICOLON);
        } else if (tokens.accept("const_assert")) {
            expressions.expression();
            scopes.takeReferences();
            tokens.expect(Token.SEMICOLON);
        } else {
            return tokens.accept(Token.SEMICOLON);
        }
        return true;
    }

    private Declaration declaration() {
        Attributes leading = attributes.attributes();
        return switch (tokens.peekWord()) {
            case "const" -> named(leading, () -> value(false));
            case "override" -> named(leading, () -> value(true));
            case "alias" -> named(leading, this::alias);
            case "struct" -> named(leading, this::struct);
            case "fn" -> named(leading, this::function);
            case "var" -> variable(leading);
            default -> throw tokens.unexpected("a declaration");
        };
    }

    /** Parses a keyword, a name and the body. */
    private Declaration named(Attributes leading, Supplier<Declaration.Body> body) {
        tokens.advance();
        return nameAndBody(leading, body);
    }

    private Declaration nameAndBody(Attributes leading, Supplier<Declaration.Body> body) {
        int line = tokens.line();
        String name = tokens.expectWord();
        return new Declaration(name, line, leading, body.get(), scopes.takeReferences());
    }

    private Declaration.Value value(boolean overridable) {
        Declaration.Value value = expressions.value(overridable);
        tokens.expect(Token.SEMICOLON);
        return value;
    }

    private Declaration variable(Attributes leading) {
        List<Expression> qualifiers = expressions.templateArguments(tokens.expectWord());
        return nameAndBody(leading, () -> {
            Expression.Name type = expressions.optionalType();
            Expression initializer = expressions.optionalInitializer();
            tokens.expect(Token.SEMICOLON);
            return new Declaration.Variable(qualifier(qualifiers, 0), qualifier(qualifiers, 1), type, initializer);
        });
    }

    private static String qualifier(List<Expression> qualifiers, int position) {
        return position < qualifiers.size() ? ((Expression.Name) qualifiers.get(position)).name() : "";
    }

    private Declaration.Alias alias() {
        tokens.expect(Token.ASSIGN);
        Expression.Name type = expressions.type();
        tokens.expect(Token.SEMICOLON);
        return new Declaration.Alias(type);
    }

    private Declaration.Struct struct() {
        return new Declaration.Struct(tokens.list(Token.OPEN_BRACE, Token.CLOSE_BRACE, this::member));
    }

    /** A struct's member or a function's parameter, which are written alike. */
    private Declaration.Member member() {
        Attributes leading = attributes.attributes();
        int line = tokens.line();
        String name = tokens.expectWord();
        tokens.expect(Token.COLON);
        return new Declaration.Member(name, leading, expressions.type(), line);
    }

    private Declaration.Function function() {
        int parametersAt = tokens.offset() + 1;
        List<Declaration.Member> parameters =
                tokens.list(Token.OPEN_PARENTHESIS, Token.CLOSE_PARENTHESIS, this::member);
        if (tokens.accept(Token.ARROW)) {
            attributes.attributes();
            expressions.type();
        }
        int scope = scopes.open();
        parameters.forEach(parameter -> scopes.declare(parameter.name()));
        Declaration.Block body = new StatementParser(tokens, scopes, expressions, attributes).functionBody();
        scopes.close(scope);
        return new Declaration.Function(parameters, parametersAt, body);
    }
}
