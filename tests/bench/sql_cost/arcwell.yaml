# Each question as a plan, and as the SQL that an engineer who knows the schema would write. Today is 17 June 2026.
# `month(x)` is each engine's usual way to get a month's first day. Marcus manages regions 1 and 2; Sam is rep 5.

latest orders:
  user: admin
  plan: [{from: orders, select: [number, ordered_at, total_usd], order: [{ref: ordered_at, desc: true}], limit: 10}]
  sql: >-
    SELECT number, ordered_at, total_usd FROM orders WHERE status <> 'cancelled' ORDER BY ordered_at DESC LIMIT 10

a rep's latest orders:
  user: sam
  plan:
    - {from: orders, select: [number, ordered_at, customers.name], order: [{ref: ordered_at, desc: true}], limit: 10}
  sql: >-
    SELECT o.number, o.ordered_at, c.name FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE c.sales_rep_id = 5 AND o.status <> 'cancelled' ORDER BY o.ordered_at DESC LIMIT 10

latest order date:
  user: admin
  plan: [{from: orders, measures: [{name: latest, fn: max, args: [{ref: ordered_at}]}]}]
  sql: SELECT ordered_at FROM orders WHERE status <> 'cancelled' ORDER BY ordered_at DESC LIMIT 1

largest orders:
  user: admin
  plan: [{from: orders, select: [number, total_usd], order: [{ref: total_usd, desc: true}], limit: 10}]
  sql: SELECT number, total_usd FROM orders WHERE status <> 'cancelled' ORDER BY total_usd DESC, number LIMIT 10

total revenue:
  user: admin
  plan: [{from: order_lines, measures: &revenue [{name: revenue, metric: revenue}]}]
  sql: SELECT SUM(l.amount_usd) FROM order_lines l JOIN orders o ON o.id = l.order_id WHERE o.status <> 'cancelled'

revenue last year:
  user: admin
  plan:
    - from: order_lines
      where: &last_year [{ref: orders.ordered_at, op: in_period, period: {unit: year, offset: -1}}]
      measures: *revenue
  sql: >-
    SELECT SUM(l.amount_usd) FROM order_lines l JOIN orders o ON o.id = l.order_id
    WHERE o.status <> 'cancelled' AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'

growth by month:
  user: admin
  plan:
    - from: order_lines
      where: *last_year
      derive:
        - &month {name: month, fn: start_of_month, args: [{ref: orders.ordered_at}]}
        - {name: growth, fn: growth, args: [{ref: revenue}]}
      group: [month]
      measures: *revenue
  sql: >-
    SELECT * FROM (SELECT m, r, r / LAG(r) OVER (ORDER BY m) - 1 AS growth FROM (
    SELECT month(o.ordered_at) AS m, SUM(l.amount_usd) AS r FROM order_lines l JOIN orders o ON o.id = l.order_id
    WHERE o.status <> 'cancelled' AND o.ordered_at >= '2024-12-01' AND o.ordered_at < '2026-01-01' GROUP BY 1) a) b
    WHERE m >= '2025-01-01'

last month against the one before:
  user: marcus
  plan:
    - from: order_lines
      where: [{ref: orders.ordered_at, op: in_period, period: {unit: month, offset: -1}}]
      measures: *revenue
      derive: [{name: before, fn: previous, args: [{ref: revenue}]}]
  sql: >-
    SELECT SUM(CASE WHEN o.ordered_at >= '2026-05-01' THEN l.amount_usd END),
    SUM(CASE WHEN o.ordered_at < '2026-05-01' THEN l.amount_usd END)
    FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN customers c ON c.id = o.customer_id
    WHERE c.region_id IN (1, 2) AND o.status <> 'cancelled' AND o.ordered_at >= '2026-04-01' AND o.ordered_at < '2026-06-01'

a rep's revenue by month:
  user: sam
  plan: [{from: order_lines, derive: [*month], group: [month], measures: *revenue}]
  sql: >-
    SELECT month(o.ordered_at), SUM(l.amount_usd)
    FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN customers c ON c.id = o.customer_id
    WHERE c.sales_rep_id = 5 AND o.status <> 'cancelled' GROUP BY 1

a manager's top customers:
  user: marcus
  plan:
    - {from: order_lines, group: [customers.name], measures: *revenue, order: &best [{ref: revenue, desc: true}], limit: 10}
  sql: >-
    SELECT c.name, SUM(l.amount_usd) AS r
    FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN customers c ON c.id = o.customer_id
    WHERE c.region_id IN (1, 2) AND o.status <> 'cancelled' GROUP BY c.id, c.name ORDER BY r DESC LIMIT 10

top products last year:
  user: admin
  plan: [{from: order_lines, where: *last_year, group: [products.name], measures: *revenue, order: *best, limit: 10}]
  sql: >-
    SELECT p.name, SUM(l.amount_usd) AS r
    FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN products p ON p.id = l.product_id
    WHERE o.status <> 'cancelled' AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
    GROUP BY p.id, p.name ORDER BY r DESC LIMIT 10

revenue by region last quarter:
  user: marcus
  plan:
    - from: order_lines
      where: &last_quarter [{ref: orders.ordered_at, op: in_period, period: {unit: quarter, offset: -1}}]
      group: [regions.name]
      measures: *revenue
  sql: >-
    SELECT r.name, SUM(l.amount_usd) FROM order_lines l JOIN orders o ON o.id = l.order_id
    JOIN customers c ON c.id = o.customer_id JOIN regions r ON r.id = c.region_id WHERE c.region_id IN (1, 2)
    AND o.status <> 'cancelled' AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01' GROUP BY r.id, r.name

a rep's units by category:
  user: sam
  plan: [{from: order_lines, where: *last_year, group: [categories.name], measures: [{name: units, metric: units_sold}]}]
  sql: >-
    SELECT k.name, SUM(l.quantity) FROM order_lines l JOIN orders o ON o.id = l.order_id
    JOIN customers c ON c.id = o.customer_id JOIN products p ON p.id = l.product_id JOIN categories k ON k.id = p.category_id
    WHERE c.sales_rep_id = 5 AND o.status <> 'cancelled' AND o.ordered_at >= '2025-01-01' AND o.ordered_at < '2026-01-01'
    GROUP BY k.id, k.name

share of revenue by segment:
  user: admin
  plan:
    - from: order_lines
      where: *last_quarter
      group: [customers.segment]
      measures: *revenue
      derive: [{name: share, fn: share, args: [{ref: revenue}]}]
  sql: >-
    SELECT c.segment, SUM(l.amount_usd), SUM(l.amount_usd) / SUM(SUM(l.amount_usd)) OVER ()
    FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN customers c ON c.id = o.customer_id
    WHERE o.status <> 'cancelled' AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01' GROUP BY c.segment

margin rate by warehouse:
  user: admin
  plan: [{from: order_lines, where: *last_quarter, group: [warehouses.name], measures: [{name: rate, metric: margin_rate}]}]
  sql: >-
    SELECT w.name, SUM(l.amount_usd - l.cost_usd) / SUM(l.amount_usd)
    FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN warehouses w ON w.id = o.warehouse_id
    WHERE o.status <> 'cancelled' AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01' GROUP BY w.id, w.name

revenue for a typed name:
  user: admin
  plan: [{from: order_lines, where: [{ref: customers.name, op: named, args: [{value: reuter kran gmbh}]}], measures: *revenue}]
  sql: >-
    SELECT SUM(l.amount_usd) FROM order_lines l JOIN orders o ON o.id = l.order_id JOIN customers c ON c.id = o.customer_id
    WHERE LOWER(c.name) = 'reuter kran gmbh' AND o.status <> 'cancelled'

revenue for an order number:
  user: admin
  plan: [{from: order_lines, where: [{ref: orders.number, op: named, args: [{value: SO-300000}]}], measures: *revenue}]
  sql: >-
    SELECT SUM(l.amount_usd) FROM order_lines l JOIN orders o ON o.id = l.order_id
    WHERE o.number = 'SO-300000' AND o.status <> 'cancelled'

customers with no orders:
  user: admin
  plan: &no_orders [{from: customers, join: [{table: orders, kind: has_no}], select: [name]}]
  sql: >-
    SELECT c.name FROM customers c
    WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.status <> 'cancelled')

a rep's customers with no orders:
  user: sam
  plan: *no_orders
  sql: >-
    SELECT c.name FROM customers c WHERE c.sales_rep_id = 5
    AND NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.status <> 'cancelled')

orders by channel:
  user: admin
  plan:
    - {from: orders, group: [channel], measures: [{name: n, fn: count}, {name: mean, metric: average_order_value}]}
  sql: SELECT channel, COUNT(*), AVG(total_usd) FROM orders WHERE status <> 'cancelled' GROUP BY channel

orders over an amount:
  user: admin
  plan: [{from: orders, where: [{ref: total_usd, op: gt, args: [{value: 20000}]}], measures: [{name: n, fn: count}]}]
  sql: SELECT COUNT(*) FROM orders WHERE status <> 'cancelled' AND total_usd > 20000

a rep's open orders:
  user: sam
  plan: [{from: orders, where: [{ref: open, op: is_true}], select: [number, customers.name, total_usd]}]
  sql: >-
    SELECT o.number, c.name, o.total_usd FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE c.sales_rep_id = 5 AND o.status IN ('pending', 'confirmed')

buying customers by month:
  user: admin
  plan:
    - from: orders
      where: *last_year
      derive: [*month]
      group: [month]
      measures: [{name: n, fn: count_distinct, args: [{ref: customer_id}]}]
  sql: >-
    SELECT month(ordered_at), COUNT(DISTINCT customer_id) FROM orders
    WHERE status <> 'cancelled' AND ordered_at >= '2025-01-01' AND ordered_at < '2026-01-01' GROUP BY 1

frequent customers:
  user: marcus
  plan:
    - {from: orders, group: [customers.name], measures: [{name: n, fn: count}], where: [{ref: n, op: gt, args: [{value: 100}]}]}
  sql: >-
    SELECT c.name, COUNT(*) FROM orders o JOIN customers c ON c.id = o.customer_id
    WHERE c.region_id IN (1, 2) AND o.status <> 'cancelled' GROUP BY c.id, c.name HAVING COUNT(*) > 100

overdue receivables:
  user: marcus
  plan: [{from: invoices, measures: [{name: owed, metric: overdue_receivables}]}]
  sql: >-
    SELECT SUM(i.balance_due_usd) FROM invoices i JOIN customers c ON c.id = i.customer_id
    WHERE c.region_id IN (1, 2) AND i.status <> 'void' AND i.balance_due > 0 AND i.due_on < '2026-06-17'

net revenue last quarter:
  user: admin
  plan:
    - from: invoices
      where: [{ref: posted_on, op: in_period, period: {unit: quarter, offset: -1}}]
      measures: [{name: net, metric: net_revenue}]
  sql: >-
    SELECT (SELECT SUM(amount_usd) FROM invoices WHERE status <> 'void' AND posted_on >= '2026-01-01' AND posted_on < '2026-04-01')
    - (SELECT SUM(amount_usd) FROM credit_notes WHERE posted_on >= '2026-01-01' AND posted_on < '2026-04-01')

cash collected so far:
  user: marcus
  plan:
    - from: payments
      where: [{ref: paid_on, op: in_period, period: {unit: year, offset: -1}}]
      derive:
        - {name: month, fn: start_of_month, args: [{ref: paid_on}]}
        - {name: so_far, fn: running_total, args: [{ref: cash}], along: month}
      group: [month]
      measures: [{name: cash, metric: collected}]
  sql: >-
    SELECT m, cash, SUM(cash) OVER (ORDER BY m) FROM (SELECT month(p.paid_on) AS m, SUM(p.amount_usd) AS cash
    FROM payments p JOIN invoices i ON i.id = p.invoice_id JOIN customers c ON c.id = i.customer_id
    WHERE c.region_id IN (1, 2) AND p.paid_on >= '2025-01-01' AND p.paid_on < '2026-01-01' GROUP BY 1) a

order value and units by channel:
  user: admin
  plan:
    - from: orders
      join: [{table: order_lines}]
      where: *last_quarter
      group: [channel]
      measures: [{name: value, fn: sum, args: [{ref: orders.total_usd}]}, {name: units, fn: sum, args: [{ref: quantity}]}]
  sql: >-
    SELECT channel, SUM(total), SUM(units) FROM (SELECT o.channel, o.total_usd AS total, SUM(l.quantity) AS units
    FROM orders o LEFT JOIN order_lines l ON l.order_id = o.id WHERE o.status <> 'cancelled'
    AND o.ordered_at >= '2026-01-01' AND o.ordered_at < '2026-04-01' GROUP BY o.id, o.channel, o.total_usd) a GROUP BY channel

customers whose name holds a word:
  user: admin
  plan: [{from: customers, where: [{ref: name, op: contains, args: [{value: marine}]}], select: [name, city]}]
  sql: SELECT name, city FROM customers WHERE LOWER(name) LIKE '%marine%'

stock by warehouse:
  user: sam
  plan: [{from: stock_levels, group: [warehouses.name], measures: [{name: stock, metric: stock}]}]
  sql: >-
    SELECT w.name, SUM(s.on_hand) FROM stock_levels s JOIN warehouses w ON w.id = s.warehouse_id GROUP BY w.id, w.name
