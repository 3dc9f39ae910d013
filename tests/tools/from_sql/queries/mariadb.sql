SELECT `id`, quantity / 2, quantity DIV 2, MOD(quantity, 3), CAST(charge AS SIGNED), TRUNCATE(charge, 1), IF(charge > 1, "big", 'small'), quantity <=> NULL, quantity > 1 XOR charge > 1 FROM items;
SELECT id, CONCAT(status, id), LOCATE('7', status), SUBSTRING(status, -2), SUBSTRING(status, 0, 2), CHAR_LENGTH(status), LENGTH(status) > 9, GREATEST(total, weight), RPAD(status, 5, '.') FROM orders;
SELECT id, DATE_ADD(due, INTERVAL 1 MONTH), DATE_SUB(placed, INTERVAL id HOUR), due - INTERVAL 1 QUARTER, DATEDIFF(due, placed), LAST_DAY(due) FROM orders;
SELECT id, TIMESTAMPDIFF(MONTH, placed, due), TIMESTAMPDIFF(HOUR, placed, due), TIMESTAMPDIFF(YEAR, due, '2026-02-28'), TIMESTAMPDIFF(DAY, placed, due), TIMESTAMPDIFF(MONTH, due, placed) FROM orders;
SELECT id, YEAR(due), QUARTER(due), WEEK(due), WEEKDAY(due), DAYOFWEEK(due), DAYOFYEAR(due), MONTHNAME(due), HOUR(placed), DATE_FORMAT(placed, '%Y-%m %e %H:%i %W') FROM orders;
SELECT order_id, SUM(charge) FROM items WHERE order_id > 0 GROUP BY order_id WITH ROLLUP;
SELECT STD(weight), VARIANCE(weight), STDDEV_SAMP(weight) FROM orders;
SELECT customer_id, GROUP_CONCAT(id ORDER BY id SEPARATOR '+') FROM orders GROUP BY customer_id;
