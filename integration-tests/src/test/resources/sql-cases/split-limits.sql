-- split keeps trailing empty parts, leaves the rest in the last part under a limit, treats its delimiter as a pattern, and cuts by character when that is empty.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, 'red,green,,blue,,', ',', 3), (2, ',lead', ',', 0), (3, '', ',', 1), (4, ',', '', -1), (5, 'a.b|c', '.', 2), (6, '一、二、、三', '、', -7), (7, 'x🦊y🦊', '', 2),
  (8, ' two  gaps ', ' +', 9), (9, 'aaaaa', 'aa', 2147483647), (10, 'l1\r\nl2\n', '$', -1), (11, NULL, ',', 1), (12, 'p,q', NULL, 1), (13, 'p,q', ',', NULL) AS v(id, s, d, n);
SELECT id, to_json(split(s, ',')), to_json(split(s, ',', 0)), to_json(split(s, ',', 1)), to_json(split(s, ',', 2)), to_json(split(s, ',', 5)), size(split(s, ',')) FROM t;
SELECT id, to_json(split(s, '')), to_json(split(s, '', 1)), to_json(split(s, '', 3)), to_json(split(s, '', 99)) FROM t;
SELECT id, to_json(split(s, '.')), to_json(split(s, r'\.')), to_json(split(s, '[|]')), to_json(split(s, '、')), to_json(split(s, '🦊')), to_json(split(s, 'aa')), to_json(split(s, r'\s+')) FROM t;
-- runs: with host rows
SELECT id, to_json(split(s, '|')), to_json(split(s, ',*')), to_json(split(s, '(?=,)')), to_json(split(s, '(?<=,)')), to_json(split(s, '^.')), to_json(split(s, '(?m)$')), to_json(split(s, '(,)', 3)) FROM t;
-- runs: with host rows
SELECT id, to_json(split(s, d, n)), get(split(s, d), 1), try_element_at(split(s, d), -1) FROM t;
SELECT id, split_part(s, ',', 2), split_part(s, ',', -1), split_part(s, '.', 1), split_part(s, '', 1), split_part(s, '', 2), split_part(s, 'aa', -1), split_part(s, d, 40), substring_index(s, 'aa', -2) FROM t;
SELECT id, pos, part FROM t LATERAL VIEW OUTER posexplode(split(s, ',')) x AS pos, part;
-- These two fail on purpose.
SELECT split(s, ',')[1] FROM t;
SELECT split_part(s, ',', n) FROM t;
