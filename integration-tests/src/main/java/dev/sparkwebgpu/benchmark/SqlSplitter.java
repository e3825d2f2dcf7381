package dev.sparkwebgpu.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/** Cuts SQL text into statements. It uses Spark's lexer, so strings and comments end where Spark says that they do. */
final class SqlSplitter {
    private static final Pattern NAME = Pattern.compile("--\\s*([\\p{L}\\p{N}][\\p{L}\\p{N}_.-]*)\\s*");
    private static final Pattern UNCHECKED = Pattern.compile("--\\s*unchecked:(.*)\\s*");
    private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "TABLE", "FROM", "(");
    private static final Set<String> QUOTES = Set.of("'", "\"", "`");

    private SqlSplitter() {}

    /** {@code source} names the text in messages. */
    static List<SqlStatement> split(String source, String text) {
        var lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(text)));
        List<SqlStatement> statements = new ArrayList<>();
        List<Token> heading = new ArrayList<>();
        List<Token> body = new ArrayList<>();
        int lastSemicolonLine = 0;
        Token token;
        do {
            token = lexer.nextToken();
            if (lexer.has_unclosed_bracketed_comment) {
                throw new UsageException(place(source, token) + ": this comment is never closed with */.");
            }
            // The lexer gives a quote as a token of its own only if it finds no end for it.
            if (QUOTES.contains(token.getText())) {
                throw new UsageException(place(source, token) + ": the quote " + token.getText() + " is never closed.");
            }
            if (token.getType() == Token.EOF || token.getText().equals(";")) {
                if (!body.isEmpty()) {
                    statements.add(statement(source, heading, body));
                }
                heading.clear();
                body.clear();
                lastSemicolonLine = token.getLine();
            } else if (!body.isEmpty() || isCode(token)) {
                body.add(token);
            } else if (token.getLine() > lastSemicolonLine) {
                heading.add(token);
            }
        } while (token.getType() != Token.EOF);
        return statements;
    }

    /** {@code heading} has the comments on the lines above the statement. */
    private static SqlStatement statement(String source, List<Token> heading, List<Token> body) {
        String name = null;
        List<String> unchecked = List.of();
        for (Token comment : heading) {
            Matcher named = NAME.matcher(comment.getText());
            Matcher columns = UNCHECKED.matcher(comment.getText());
            if (named.matches()) {
                name = named.group(1);
            } else if (columns.matches()) {
                unchecked = List.of(columns.group(1).strip().split("\\s*,\\s*", -1));
            }
        }
        String text = body.stream().map(Token::getText).collect(Collectors.joining());
        return new SqlStatement(place(source, body.get(0)), name, text.strip(), isQuery(body), unchecked);
    }

    private static boolean isQuery(List<Token> body) {
        List<String> words = body.stream()
                .filter(SqlSplitter::isCode)
                .map(token -> token.getText().toUpperCase(Locale.ROOT))
                .toList();
        // An INSERT may follow WITH or FROM.
        return QUERY_STARTS.contains(words.get(0))
                && Collections.indexOfSubList(words, List.of("INSERT", "INTO")) < 0
                && Collections.indexOfSubList(words, List.of("INSERT", "OVERWRITE")) < 0;
    }

    private static boolean isCode(Token token) {
        return token.getChannel() == Token.DEFAULT_CHANNEL;
    }

    private static String place(String source, Token token) {
        return source + ", line " + token.getLine();
    }
}
