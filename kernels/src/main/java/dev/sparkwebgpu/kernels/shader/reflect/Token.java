package dev.sparkwebgpu.kernels.shader.reflect;

/** The kinds of token. Keywords are words. */
enum Token {
    WORD("a name"),
    NUMBER("a number"),
    END("the end of the source"),
    /** Any of {@code +=}, {@code <<=} and their like. */
    COMPOUND_ASSIGN("an assignment"),

    OPEN_PARENTHESIS("'('"),
    CLOSE_PARENTHESIS("')'"),
    OPEN_BRACKET("'['"),
    CLOSE_BRACKET("']'"),
    OPEN_BRACE("'{'"),
    CLOSE_BRACE("'}'"),
    COMMA("','"),
    COLON("':'"),
    SEMICOLON("';'"),
    DOT("'.'"),
    AT("'@'"),
    ARROW("'->'"),
    ASSIGN("'='"),
    INCREMENT("'++'"),
    DECREMENT("'--'"),
    NOT("'!'"),
    COMPLEMENT("'~'"),

    LOGICAL_OR("'||'", 1),
    LOGICAL_AND("'&&'", 2),
    OR("'|'", 3),
    XOR("'^'", 4),
    AND("'&'", 5),
    EQUAL("'=='", 6),
    NOT_EQUAL("'!='", 6),
    LESS("'<'", 7),
    LESS_OR_EQUAL("'<='", 7),
    GREATER("'>'", 7),
    GREATER_OR_EQUAL("'>='", 7),
    SHIFT_LEFT("'<<'", 8),
    SHIFT_RIGHT("'>>'", 8),
    PLUS("'+'", 9),
    MINUS("'-'", 9),
    TIMES("'*'", 10),
    DIVIDE("'/'", 10),
    REMAINDER("'%'", 10);

    /** For messages. */
    final String description;

    /**
     * As a binary operator, or 0. WGSL demands parentheses between many pairs of operators, but the compiler accepts
     * them without, in C's order.
     */
    final int precedence;

    Token(String description) {
        this(description, 0);
    }

    Token(String description, int precedence) {
        this.description = description;
        this.precedence = precedence;
    }
}
