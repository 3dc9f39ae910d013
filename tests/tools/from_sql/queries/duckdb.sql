SELECT id, quantity / 2, quantity // 2, quantity + 1 AS next, next * 2 FROM items;
FROM products;
SELECT * EXCLUDE (code) FROM (SELECT id, code, cost FROM products) ORDER BY ALL;
SELECT customer_id, MEDIAN(weight), QUANTILE_CONT(weight, 0.9), COUNT(), COUNT_IF(id > 2) FROM orders GROUP BY ALL;
SELECT id FROM orders QUALIFY ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY total, id) = 1 AND id > 1;
SELECT id, DATE_DIFF('month', due, placed), DATE_DIFF('day', placed, due), DATE_DIFF('hour', placed, due), STRFTIME(due, '%b %Y'), due + INTERVAL 3 DAY, DAYNAME(due), DAYOFWEEK(due) FROM orders;
SELECT id, STARTS_WITH(status, 'a'), ENDS_WITH(status, 'me'), CONTAINS(status, 'M'), TRY_CAST(status AS DOUBLE) FROM orders;
