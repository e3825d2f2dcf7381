-- A JSON scan skips blank lines, ignores what follows a line's first value, makes rows of a top-level array, and never lets a broken line spoil the next.
INSERT OVERWRITE DIRECTORY '${spark.sql.warehouse.dir}/json_scan_lines' USING text SELECT concat('\uFEFF{"id":1,"s":"first","at":"2024-02-29T23:59:59.123456+05:30"}\r\n', '\n', ' \t \n', '{"s":"a\\u0000\\ud83e\\udd8a","id":2,"d":-0.0}\r',
  '{"id":3,"d":"-Infinity"} tail\n', '{"id":4},{"id":40}\n', '[{"id":5},{"id":6,"xs":[]}]\n', '[]\n', '{}\n', '{"id":7,"s":"open\n', '{"id":8,"xs":[1,null,"x"],"s":[1, {"a" : 2.50}]}\n',
  '{\'id\':9,"id":90,"d":NaN,"at":86400}\n', '{"ID":10,"s":null,"xs":null,"other":{"id":[{"s":"}"}]}}\n', '17\n', '{"id":1.5,"d":1e400,"at":"2024-02-30"}');
CREATE TABLE plain (id INT, s STRING, d DOUBLE, xs ARRAY<INT>, at TIMESTAMP) USING json LOCATION '${spark.sql.warehouse.dir}/json_scan_lines';
CREATE TABLE marked (id INT, s STRING, xs ARRAY<INT>, _corrupt_record STRING) USING json LOCATION '${spark.sql.warehouse.dir}/json_scan_lines';
CREATE TABLE dropping (id INT, s STRING, xs ARRAY<INT>) USING json OPTIONS (mode 'DROPMALFORMED', allowSingleQuotes 'false') LOCATION '${spark.sql.warehouse.dir}/json_scan_lines';
CREATE TABLE strict (id INT, s STRING) USING json OPTIONS (mode 'FAILFAST') LOCATION '${spark.sql.warehouse.dir}/json_scan_lines';
-- runs: with host rows
SELECT id, s, length(s), d, xs, unix_micros(at) FROM plain;
SELECT count(*) FROM plain;
SELECT id + 1, _metadata.file_size + 1 FROM plain;
-- runs: with host rows
SELECT id, d FROM plain WHERE id > 4 OR d < 0;
-- runs: with host rows
SELECT count(*), count(id), count(s) FROM plain WHERE xs IS NULL;
-- runs: with host rows
SELECT * FROM marked;
-- runs: with host rows
SELECT * FROM dropping;
-- runs: with host rows
SELECT s FROM dropping;
SET spark.sql.files.maxPartitionBytes=41;
-- runs: with host rows
SELECT id, s, d FROM plain;
-- This one fails on purpose.
SELECT * FROM strict;
