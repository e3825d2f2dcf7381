package dev.sparkwebgpu.benchmark;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlFileTest {
    @TempDir
    Path folder;

    private static List<String> describe(SqlFile file) {
        return file.statements().stream()
                .map(statement -> statement.name() + ": " + statement.text())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void onlySemicolonsOutsideStringsAndCommentsEndStatements(String lineEnd) throws IOException {
        String text = """
                \uFEFF-- A title; it's not a name.
                ----------
                SET a = 1;; -- trailing
                USE b;
                -- größe
                -- What the step is for.
                select ';', "\\";", `;`, r'\\', '😀' /* ; /* ' */ ; */ from t;
                /*
                -- hidden
                */
                --last
                select /*+ repartition(2) */ 1""";
        Path file = Files.writeString(folder.resolve("steps.sql"), text.replace("\n", lineEnd));
        assertEquals(
                List.of(
                        "null: SET a = 1",
                        "null: USE b",
                        "größe: select ';', \"\\\";\", `;`, r'\\', '😀' /* ; /* ' */ ; */ from t",
                        "last: select /*+ repartition(2) */ 1"),
                describe(SqlFile.read(file)));
    }

    @Test
    void withoutNamesEachQueryIsAStep() {
        assertEquals(
                List.of("query1: (select 1)", "null: with a as (select 1) insert into t table a", "query2: values 1"),
                describe(SqlFile.parse(
                        "f", "(select 1); with a as (select 1) insert into t table a; values 1; -- end")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select 1;~select 'a;              | f, line 2: the quote ' is never closed
            select 1;~~/* select 2;           | f, line 3: this comment is never closed
            -- a~select 1;~-- a~select 2      | f, line 4: an earlier step has the name 'a' too
            create table t (a int)            | f has no query
            ""                                | f has no query
            """)
    void namesTheMistake(String text, String message) {
        assertRejected(message, () -> SqlFile.parse("f", text.replace('~', '\n')));
    }

    @Test
    void rejectsAnotherEncoding() throws IOException {
        Path file = Files.writeString(folder.resolve("wide.sql"), "select 1", UTF_16);
        assertRejected("is not UTF-8", () -> SqlFile.read(file));
    }

    static void assertRejected(String message, Executable work) {
        String actual = assertThrows(UsageException.class, work).getMessage();
        assertTrue(actual.contains(message), actual);
    }
}
