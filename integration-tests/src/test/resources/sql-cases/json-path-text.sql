-- get_json_object parses and writes again: escapes are resolved, blanks dropped, numbers normalised, single quotes accepted, and a malformed document is NULL.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, r'{"k":"tab\there \"q\" \\ \/ \u00e9 \ud83e\udd8a"}'), (2, r'{"\u006b":["\u0041\n\u001f", "\/"]}'), (3, '{\'k\':{\'in\':\'say "hi"\'}}'), (4, '{"k":null,"k":"second","k":"third"}'),
  (5, ' {\n"k" : [ 2.50 , 4e2, -0, -0.0, 0.00001, 3E999, 98765432109876543210, 98765432109876543210.0 ] } '), (6, '{"k":7.10}'), (7, '{"k":1,"rest":[}'), (8, '{"k":true} and more'),
  (9, '{"k":012}'), (10, '{"k":"raw\ttab"}'), (11, r'{"k":"\x41"}'), (12, '{"k":NaN}'), (13, '{"k":"null","K":{}}'), (14, ''), (15, NULL) AS v(id, j);
CREATE TABLE p USING parquet AS SELECT * FROM VALUES
  (1, '{"r":[{"v":1},{"v":"two"},{"w":3},null,{"v":null}],"a.b":5,"a b":6}', '$.r[*].v'), (2, '{"r":[{"v":"only"}]}', '$.r[*].v'), (3, '{"r":[[1,2],[],["x"]]}', '$.r[*][*]'),
  (4, '[{"v":1},{"v":2}]', '$[1].v'), (5, '{"r":[]}', '$.r[*]'), (6, '{"r":{"v":9}}', '$.r[0]'), (7, '"bare"', '$'), (8, '{"r":[4]}', 'r'), (9, '{"r":[4]}', '$.r[-1]'), (10, '{"r":[4]}', '$. r'), (11, '{"r":4}', NULL) AS v(id, j, path);
-- runs: with host rows
SELECT id, get_json_object(j, '$.k'), get_json_object(j, '$.k') IS NULL, get_json_object(j, '$'), get_json_object(j, '$.K'), get_json_object(j, '$.k[0]'), get_json_object(j, '$.k[1]'), get_json_object(j, '$.k.in') FROM t;
-- runs: with host rows
SELECT id, a, b FROM t LATERAL VIEW json_tuple(j, 'k', 'K') x AS a, b;
SELECT id, get_json_object(j, '$.r[*].v'), get_json_object(j, '$.r[*]'), get_json_object(j, '$.r[*][0]'), get_json_object(j, '$.r[3]'), get_json_object(j, '$[*].v'), get_json_object(j, '$.r.v') FROM p;
-- runs: with host rows
SELECT id, get_json_object(j, "$['a.b']"), get_json_object(j, '$.a b'), get_json_object(j, '$["r"]'), get_json_object(j, '$.*'), get_json_object(j, '$..v'), get_json_object(j, '$.r['), get_json_object(j, path) FROM p;
-- runs: with host rows
SELECT id, json_array_length(get_json_object(j, '$.k')), json_object_keys(j) FROM t;
SELECT id, length(get_json_object(concat('{"k":', repeat('[', id * 20), id, repeat(']', id * 20), '}'), '$.k')) FROM t;
SELECT id, get_json_object(j, '$.k'), get_json_object(j, '$.k[1]'), json_array_length(get_json_object(j, '$.k')) FROM t WHERE id NOT IN (3, 4, 5, 11);
SELECT id, get_json_object(j, "$['a.b']"), get_json_object(j, '$.a b'), get_json_object(j, '$["r"]'), get_json_object(j, '$.r[') FROM p;
