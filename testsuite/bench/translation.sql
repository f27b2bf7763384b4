-- So short that most of its time goes into translating sqlite.
CREATE TABLE t (a);
INSERT INTO t VALUES (1);
SELECT json_group_array(a) FROM t;
