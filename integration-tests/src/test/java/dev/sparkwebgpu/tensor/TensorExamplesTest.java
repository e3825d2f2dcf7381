package dev.sparkwebgpu.tensor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sparkwebgpu.compare.Session;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples of docs/tensors.md. All their arguments are constants, so Spark's optimizer computes them. */
class TensorExamplesTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            tensor_transpose(array(1, 2, 3, 4, 5, 6), array(2, 3), array(1, 0)); [1, 4, 2, 5, 3, 6]
            tensor_transpose(array(array(1, 2, 3), array(4, 5, 6)), array(1, 0)); [[1, 4], [2, 5], [3, 6]]
            tensor_where(array(1, 0.5, null), array(1, 2, 3), array(7, 8, 9)); [1, 8, 9]
            tensor_where(array(false, true), array(1, 2, 3, 4), array(5, 6, 7, 8), array(2, 2)); [5, 6, 3, 4]
            tensor_where(true, array(array(1), array(2)), array(array(3), array(4))); [[1], [2]]
            """)
    void givesWhatThePageSays(String call, String result) {
        try (Session session = new Session()) {
            assertEquals(
                    List.of("(" + result + ")"), session.query("SELECT " + call).rows());
        }
    }
}
