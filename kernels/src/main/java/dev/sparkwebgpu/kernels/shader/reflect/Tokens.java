package dev.sparkwebgpu.kernels.shader.reflect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The parsers' shared place in the source: the next token, and how deeply it is nested. */
final class Tokens {
    private final Lexer lexer;
    private Token next = Token.END;
    private String word = "";
    private int previousLine;
    private int nesting;
    private int count;

    Tokens(String source) {
        lexer = new Lexer(source);
        advance();
    }

    Token peek() {
        return next;
    }

    /** The next token if it is a word, or else the empty string. */
    String peekWord() {
        return word;
    }

    /** The line of the next token. */
    int line() {
        return lexer.line();
    }

    /** The index in the source at which the next token starts. */
    int offset() {
        return lexer.offset();
    }

    /** How many tokens have been read. */
    int count() {
        return count;
    }

    void advance() {
        count++;
        previousLine = lexer.line();
        next = lexer.next();
        word = next == Token.WORD ? lexer.text() : "";
    }

    boolean accept(Token token) {
        boolean found = next == token;
        if (found) {
            advance();
        }
        return found;
    }

    boolean accept(String keyword) {
        return word.equals(keyword) && accept(Token.WORD);
    }

    void expect(Token token) {
        if (!accept(token)) {
            // A forgotten semicolon belongs to the line that lacks it, not to the one that follows.
            throw unexpected(token.description, token == Token.SEMICOLON ? previousLine : line());
        }
    }

    String expectWord() {
        String text = word;
        expect(Token.WORD);
        return text;
    }

    String expectNumber() {
        String text = lexer.text();
        expect(Token.NUMBER);
        return text;
    }

    /** Takes one '>', which the lexer may have joined to what follows, as in {@code array<vec2<u32>>= ...}. */
    boolean acceptTemplateEnd() {
        if (next == Token.WORD || !lexer.text().startsWith(">")) {
            return false;
        }
        lexer.keepFirstCharacter();
        advance();
        return true;
    }

    /** Takes an opening token or a prefix operator. Every recursion of the parsers passes through here. */
    void enter(Token opening) {
        int line = line();
        expect(opening);
        if (++nesting > WgslReflection.MAX_NESTING) {
            throw new WgslException(
                    line,
                    "blocks, brackets and prefix operators are nested more than " + WgslReflection.MAX_NESTING
                            + " deep");
        }
    }

    void leave() {
        nesting--;
    }

    /** Parses items between two brackets, with commas between them and perhaps after the last. */
    <T> List<T> list(Token opening, Token closing, Supplier<T> item) {
        enter(opening);
        List<T> items = new ArrayList<>();
        while (next != closing) {
            items.add(item.get());
            if (!accept(Token.COMMA)) {
                break;
            }
        }
        expect(closing);
        leave();
        return items;
    }

    WgslException unexpected(String expected) {
        return unexpected(expected, line());
    }

    private WgslException unexpected(String expected, int line) {
        String found = next == Token.END ? next.description : "'" + lexer.text() + "'";
        return new WgslException(line, "expected " + expected + " but found " + found);
    }
}
