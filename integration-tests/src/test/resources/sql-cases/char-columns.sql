-- Writes pad and trim CHAR and VARCHAR columns, and reads pad them.
CREATE TABLE src USING parquet AS SELECT * FROM VALUES (1, 'é'), (2, ''), (3, 'abc'), (4, 'a日c   '), (5, 'ab  '), (6, NULL), (7, 'abc d') AS v(id, s);
CREATE TABLE fixed (id INT, c CHAR(3), v VARCHAR(3)) USING parquet;
INSERT INTO fixed SELECT id, s, s FROM src WHERE id < 7;
SELECT id, rpad(s, 3), left(s, 3) FROM src WHERE id < 7 ==> SELECT * FROM fixed;
SELECT id, c || '|', c = 'ab', length(v) FROM fixed;
