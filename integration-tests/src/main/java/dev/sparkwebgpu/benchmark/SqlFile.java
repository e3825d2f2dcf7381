package dev.sparkwebgpu.benchmark;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** SQL statements to time. Those with a name are the steps, and the others set them up. */
record SqlFile(List<SqlStatement> statements) {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    static SqlFile read(Path file) {
        try {
            String text = Files.readString(file);
            return parse(file.toString(), text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
        } catch (CharacterCodingException e) {
            throw new UsageException(file + " is not UTF-8 text. Save it as UTF-8.");
        } catch (NoSuchFileException e) {
            throw new UsageException("There is no SQL file " + file + ".");
        } catch (IOException e) {
            throw new UsageException("Cannot read the SQL file " + file + ": " + e);
        }
    }

    static SqlFile resource(String name) {
        return parse(name, Workload.text(SqlFile.class, name));
    }

    /** {@code source} names the text in messages. */
    static SqlFile parse(String source, String text) {
        List<SqlStatement> statements = SqlSplitter.split(source, text);
        if (statements.stream().allMatch(statement -> statement.name() == null)) {
            statements = numberQueries(statements);
        }
        Set<String> names = new HashSet<>();
        for (SqlStatement statement : statements) {
            if (statement.name() != null && !names.add(statement.name())) {
                throw new UsageException(
                        statement.place() + ": an earlier step has the name '" + statement.name() + "' too.");
            }
        }
        if (names.isEmpty()) {
            throw new UsageException(
                    source + " has no query. To time another statement, put a line such as '-- load' above it.");
        }
        return new SqlFile(List.copyOf(statements));
    }

    private static List<SqlStatement> numberQueries(List<SqlStatement> statements) {
        List<SqlStatement> numbered = new ArrayList<>();
        int queries = 0;
        for (SqlStatement statement : statements) {
            numbered.add(statement.isQuery() ? statement.named("query" + ++queries) : statement);
        }
        return numbered;
    }

    List<SqlStatement> steps() {
        return statements.stream().filter(statement -> statement.name() != null).toList();
    }
}
