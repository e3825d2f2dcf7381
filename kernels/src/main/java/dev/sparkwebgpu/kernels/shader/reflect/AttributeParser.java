package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses a run of attributes. */
final class AttributeParser {
    /** Stands for {@code @builtin(local_invocation_index)}, the one built-in value that reflection tells apart. */
    static final String INVOCATION_INDEX = "builtin(local_invocation_index)";

    /** Their arguments are fixed words, which refer to nothing in the module. */
    private static final Set<String> TAKING_WORDS = Set.of("builtin", "diagnostic", "early_depth_test", "interpolate");

    private final Tokens tokens;
    private final ExpressionParser expressions;

    AttributeParser(Tokens tokens, ExpressionParser expressions) {
        this.tokens = tokens;
        this.expressions = expressions;
    }

    Attributes attributes() {
        if (tokens.peek() != Token.AT) {
            return Attributes.NONE;
        }
        Map<String, Attributes.Attribute> byName = new HashMap<>();
        while (tokens.accept(Token.AT)) {
            int line = tokens.line();
            String name = tokens.expectWord();
            Attributes.Attribute earlier =
                    byName.put(name, new Attributes.Attribute(name, arguments(name, byName), line));
            // WGSL allows one @diagnostic for each rule.
            if (earlier != null && !name.equals("diagnostic")) {
                throw new WgslException(line, "duplicate attribute @" + name);
            }
        }
        return new Attributes(byName);
    }

    private List<Expression> arguments(String name, Map<String, Attributes.Attribute> byName) {
        if (tokens.peek() != Token.OPEN_PARENTHESIS) {
            return List.of();
        }
        if (!TAKING_WORDS.contains(name)) {
            return expressions.arguments();
        }
        tokens.advance();
        if (name.equals("builtin") && tokens.peekWord().equals("local_invocation_index")) {
            byName.put(INVOCATION_INDEX, new Attributes.Attribute(name, List.of(), tokens.line()));
        }
        skipWordsUntil(Token.CLOSE_PARENTHESIS);
        return List.of();
    }

    /** Skips a list of plain or dotted words, and the token that ends it. */
    void skipWordsUntil(Token end) {
        do {
            tokens.expect(Token.WORD);
        } while ((tokens.accept(Token.COMMA) || tokens.accept(Token.DOT)) && tokens.peek() != end);
        tokens.expect(end);
    }
}
