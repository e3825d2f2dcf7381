-- Digests are right on both sides of each padding boundary, base64 breaks lines after 76 characters, and unbase64 skips what is not in its alphabet.
CREATE TABLE t USING parquet AS SELECT n, bits, unhex(substr(repeat('00FF80417EFB', 50), 1, n * 2)) b, repeat('é', n DIV 2) s FROM VALUES
  (0, 0), (1, 224), (2, 256), (55, 384), (56, 512), (57, 1), (58, -256), (63, NULL), (64, 128), (111, 512), (112, 384), (114, 0), (119, 224), (128, 512), (NULL, 256) AS v(n, bits);
CREATE TABLE e USING parquet AS SELECT * FROM VALUES
  (1, 'Zm94'), (2, 'Zm8='), (3, 'Zm8'), (4, 'Zg'), (5, 'Zm\r\n94 Zg=='), (6, 'Z§m9*4'), (7, '-_-_+/+/'), (8, 'Zh=='), (9, ''), (10, NULL), (11, 'Zm94Z'), (12, 'Zg='), (13, 'Zg==Zg==') AS v(id, s);
SELECT n, md5(b), sha1(b), crc32(b), md5(s), crc32(s), md5(CAST(n AS STRING)) FROM t;
SELECT n, sha2(b, 0), sha2(b, 224), sha2(s, 256), sha2(b, 384), sha2(b, 512), sha2(b, 160), sha2(b, bits) FROM t;
SELECT n, base64(b), length(base64(b)), base64(s), unbase64(base64(b)) = b FROM t;
SELECT id, hex(unbase64(s)) FROM e WHERE id <= 10;
SELECT id, hex(try_to_binary(s, 'base64')), hex(unhex(substr(hex(s), 2))), hex(unhex(s)) FROM e WHERE id <> 6;
-- runs: with host rows
SELECT id, hex(try_to_binary(s, 'base64')) FROM e;
SET spark.sql.chunkBase64String.enabled=false;
SELECT n, base64(b) FROM t;
-- The rest fail on purpose.
SELECT hex(unbase64(s)) FROM e WHERE id = 11;
SELECT hex(unbase64(s)) FROM e WHERE id = 12;
SELECT hex(unbase64(s)) FROM e WHERE id = 13;
SELECT hex(to_binary(s, 'base64')) FROM e WHERE id = 6;
