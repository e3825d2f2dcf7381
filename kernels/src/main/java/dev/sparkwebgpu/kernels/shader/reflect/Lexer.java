package dev.sparkwebgpu.kernels.shader.reflect;

/** Cuts source into tokens, one at a time, and skips blanks and comments. */
final class Lexer {
    private final char[] source;
    private int start;
    private int position;
    private int line = 1;

    Lexer(String source) {
        this.source = source.toCharArray();
    }

    /** The line of the last token. Like the compiler's messages, it counts line feeds only. */
    int line() {
        return line;
    }

    /** The index in the source at which the last token starts. */
    int offset() {
        return start;
    }

    /** The text of the last token. */
    String text() {
        return new String(source, start, position - start);
    }

    /** Gives back all of the last token but its first character. */
    void keepFirstCharacter() {
        position = start + 1;
    }

    Token next() {
        skipBlanksAndComments();
        start = position;
        if (position == source.length) {
            return Token.END;
        }
        char first = source[position];
        if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            return number();
        }
        return isAsciiWordPart(first) || first > 127 ? word() : symbol();
    }

    private Token word() {
        while (position < source.length) {
            char next = source[position];
            if (isAsciiWordPart(next)) {
                position++;
            } else if (next > 127 && isUnicodeWordPart(Character.codePointAt(source, position))) {
                position += Character.charCount(Character.codePointAt(source, position));
            } else {
                break;
            }
        }
        if (position == start) {
            throw unexpectedCharacter();
        }
        return Token.WORD;
    }

    /** Only finds the end. {@link Literals} reads the few numbers whose values are needed. */
    private Token number() {
        boolean hexadecimal = source[position] == '0' && (peek(1) == 'x' || peek(1) == 'X');
        char exponent = hexadecimal ? 'p' : 'e';
        while (isAsciiWordPart(peek(0)) || peek(0) == '.') {
            boolean signFollows = peek(1) == '+' || peek(1) == '-';
            position += signFollows && Character.toLowerCase(peek(0)) == exponent ? 2 : 1;
        }
        return Token.NUMBER;
    }

    private Token symbol() {
        return switch (source[position++]) {
            case '(' -> Token.OPEN_PARENTHESIS;
            case ')' -> Token.CLOSE_PARENTHESIS;
            case '[' -> Token.OPEN_BRACKET;
            case ']' -> Token.CLOSE_BRACKET;
            case '{' -> Token.OPEN_BRACE;
            case '}' -> Token.CLOSE_BRACE;
            case ',' -> Token.COMMA;
            case ':' -> Token.COLON;
            case ';' -> Token.SEMICOLON;
            case '.' -> Token.DOT;
            case '@' -> Token.AT;
            case '~' -> Token.COMPLEMENT;
            case '=' -> take('=') ? Token.EQUAL : Token.ASSIGN;
            case '!' -> take('=') ? Token.NOT_EQUAL : Token.NOT;
            case '+' -> take('+') ? Token.INCREMENT : orAssignment(Token.PLUS);
            case '-' -> take('-') ? Token.DECREMENT : take('>') ? Token.ARROW : orAssignment(Token.MINUS);
            case '*' -> orAssignment(Token.TIMES);
            case '/' -> orAssignment(Token.DIVIDE);
            case '%' -> orAssignment(Token.REMAINDER);
            case '^' -> orAssignment(Token.XOR);
            case '&' -> take('&') ? Token.LOGICAL_AND : orAssignment(Token.AND);
            case '|' -> take('|') ? Token.LOGICAL_OR : orAssignment(Token.OR);
            case '<' -> take('<') ? orAssignment(Token.SHIFT_LEFT) : take('=') ? Token.LESS_OR_EQUAL : Token.LESS;
            case '>' ->
                take('>') ? orAssignment(Token.SHIFT_RIGHT) : take('=') ? Token.GREATER_OR_EQUAL : Token.GREATER;
            default -> throw unexpectedCharacter();
        };
    }

    private Token orAssignment(Token operator) {
        return take('=') ? Token.COMPOUND_ASSIGN : operator;
    }

    private void skipBlanksAndComments() {
        while (position < source.length) {
            char next = source[position];
            if (isBlank(next)) {
                skipCharacter();
            } else if (at('/', '/')) {
                while (position < source.length && !isLineBreak(source[position])) {
                    position++;
                }
            } else if (at('/', '*')) {
                skipBlockComment();
            } else {
                return;
            }
        }
    }

    private void skipBlockComment() {
        int firstLine = line;
        int open = 0;
        do {
            if (position == source.length) {
                throw new WgslException(firstLine, "a block comment is never closed");
            } else if (at('/', '*')) {
                open++;
                position += 2;
            } else if (at('*', '/')) {
                open--;
                position += 2;
            } else {
                skipCharacter();
            }
        } while (open > 0);
    }

    private void skipCharacter() {
        if (source[position++] == '\n') {
            line++;
        }
    }

    private boolean at(char first, char second) {
        return source[position] == first && peek(1) == second;
    }

    private boolean take(char expected) {
        boolean found = peek(0) == expected;
        if (found) {
            position++;
        }
        return found;
    }

    private char peek(int ahead) {
        return position + ahead < source.length ? source[position + ahead] : '\0';
    }

    private WgslException unexpectedCharacter() {
        int codePoint = Character.codePointAt(source, start);
        boolean printable = codePoint > ' ' && codePoint < 127;
        String shown = printable ? "'" + (char) codePoint + "'" : String.format("U+%04X", codePoint);
        return new WgslException(line, "unexpected character " + shown);
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static boolean isAsciiWordPart(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || isDigit(c);
    }

    private static boolean isUnicodeWordPart(int codePoint) {
        return Character.isUnicodeIdentifierPart(codePoint) && !Character.isIdentifierIgnorable(codePoint);
    }

    private static boolean isBlank(char c) {
        return c == ' ' || c == '\t' || isLineBreak(c) || c == 0x200E || c == 0x200F;
    }

    private static boolean isLineBreak(char c) {
        return (c >= '\n' && c <= '\r') || c == 0x85 || c == 0x2028 || c == 0x2029;
    }
}
