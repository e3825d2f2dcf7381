package dev.sparkwebgpu.compare;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.sparkwebgpu.runtime.spark.Scala;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Empty2Null;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;

/** The expressions that Spark adds to reads and writes of tables, which have no names in SQL. */
class TableChecksTest {
    @Test
    void checksAndConversionsAgreeWithSpark() {
        try (Session session = new Session()) {
            session.run("""
                    CREATE TABLE t USING parquet AS SELECT * FROM VALUES
                      (1, 'é'), (2, ''), (3, 'abc'), (4, 'a日c   '), (5, 'ab  '), (6, NULL), (7, 'abc d') AS v(id, s)""");
            for (String type : List.of("CHAR(3)", "VARCHAR(3)")) {
                UnaryOperator<Expression> check =
                        text -> CharVarcharUtils.stringLengthCheck(text, DataType.fromDDL(type));
                compare(session, 6, check).assertAllOnGpu();
                assertTrue(compare(session, 7, check).error().isPresent());
            }
            compare(session, 7, Empty2Null::new).assertAllOnGpu();
            UnaryOperator<Expression> notNull = text -> new AssertNotNull(text, Scala.seq(List.of("s")));
            compare(session, 5, notNull).assertAllOnGpu();
            assertTrue(compare(session, 6, notNull).error().isPresent());
        }
    }

    private static Result compare(Session session, int lastId, UnaryOperator<Expression> check) {
        return session.compare("rows up to " + lastId, () -> {
            Dataset<Row> rows = session.spark().table("t").where("id <= " + lastId);
            return rows.select(TestApi.column(check.apply(
                            rows.queryExecution().analyzed().output().apply(1)))
                    .as("checked"));
        });
    }
}
