-- Matches and fields make lists that can be output or exploded, URLs have Java's parts, and a row or a pattern beyond the kernels goes to Spark.
CREATE TABLE t USING parquet AS SELECT * FROM VALUES
  (1, 'https://shop7.example/view/12?utm_source=mail&s=7F', 'Mozilla/5.0 (X11) Chrome/121.0.4'), (2, 'http://ann:pw@10.0.0.1:80/a%20b/é?q=x+y%C3%A9#top', 'Firefox/110.0'),
  (3, 'ftp://under_score/a//b/?utm_source=search', 'a1b22🦊c333'), (4, 'file:///a/b', ''), (5, NULL, NULL) AS v(id, url, agent);
SELECT regexp_extract(agent, '(Chrome|Firefox)/([0-9]+)', 2) version, count(*), max(regexp_replace(url, '[0-9]+', 'N')) FROM t WHERE url RLIKE 'utm_source=(mail|search)' GROUP BY 1;
SELECT split(url, '/')[3] section, parse_url(url, 'HOST') host, count(*) FROM t GROUP BY 1, 2;
SELECT id, split(url, '/', id), split(agent, '', 3), split(agent || url, r'\d+'), regexp_extract_all(agent, r'([a-z])?(\d+)', 1) FROM t;
SELECT id, number FROM t LATERAL VIEW OUTER explode(regexp_extract_all(url || agent, r'\d+', 0)) x AS number;
SELECT id, regexp_substr(agent, r'\d{2,}'), regexp_replace(agent, r'(?<letter>[a-z])(\d)', r'$2\$${letter}$10', 3), agent RLIKE 'Chrome' FROM t;
SELECT id, url_decode(parse_url(url, 'QUERY', 'q')), url_encode(agent), try_url_decode(agent || '%'), try_parse_url(agent, 'PATH') FROM t;
-- runs: with host rows
SELECT id, parse_url(replace(url, '10.0.0.1', '[::1]'), 'HOST') FROM t;
-- runs: with host rows
SELECT id, rpad(agent, 200, 'x') RLIKE '(x|y)*xz?' FROM t;
-- runs: with host rows
SELECT id, size(split(rpad(agent, 6000, ','), ',')) FROM t;
-- runs: with host rows
SELECT id, hex(regexp_replace(agent || string(x'F0'), '.$', '#')), hex(parse_url(url || string(x'C3'), 'PATH')), hex(url_decode(url || '%E9')) FROM t;
-- runs: with host rows
SELECT agent RLIKE r'\X' FROM t;
-- These fail on purpose.
SELECT parse_url(agent, 'HOST') FROM t;
SELECT url_decode(agent || '%') FROM t;
-- runs: with host rows
SELECT regexp_extract(agent, 'Chrome', 1) FROM t;
-- runs: with host rows
SELECT regexp_replace(agent, 'Chrome', '$') FROM t;
