-- A control: B-trees and sorting, with almost no time in helpers.
CREATE TABLE t (a INTEGER, b TEXT);
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60000)
INSERT INTO t SELECT i * 7919 % 10007, hex(i * 104729) FROM n;
CREATE INDEX by_b ON t (b);
SELECT count(*), sum(a), max(b) FROM t GROUP BY a % 7 ORDER BY 2;
