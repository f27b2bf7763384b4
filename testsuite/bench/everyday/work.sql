-- Fills, indexes, joins and groups two tables.
CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, region INTEGER);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer INTEGER, amount INTEGER);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
INSERT INTO customers SELECT i, printf('%x', i * 40503 % 65537), i % 17 FROM n;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
INSERT INTO orders SELECT i, 1 + i * 7919 % 5000, i * 31 % 997 FROM n;
CREATE INDEX by_customer ON orders(customer);
SELECT region, count(*), sum(amount) FROM customers JOIN orders ON customer = customers.id GROUP BY region;
SELECT name, sum(amount) AS total FROM customers JOIN orders ON customer = customers.id
WHERE name LIKE '%a%' GROUP BY name ORDER BY total DESC, name LIMIT 3;
