# As in arcwell.yaml. North is one of four chains, and the owner sees them all.

a chain's latest rentals:
  user: north
  plan: [{from: rental, select: [id, film.title], order: [{ref: rented_at, desc: true}], limit: 20}]
  sql: >-
    SELECT r.id, f.title FROM rental r JOIN film f ON f.id = r.film_id
    WHERE r.chain = 'north' ORDER BY r.rented_at DESC LIMIT 20

a chain's fees by month:
  user: north
  plan:
    - from: rental
      where: &last_year [{ref: rented_at, op: in_period, period: {unit: year, offset: -1}}]
      derive: [{name: month, fn: start_of_month, args: [{ref: rented_at}]}]
      group: [month]
      measures: &fees [{name: fees, fn: sum, args: [{ref: rental.fee}]}]
  sql: >-
    SELECT month(rented_at), SUM(fee) FROM rental
    WHERE chain = 'north' AND rented_at >= '2025-01-01' AND rented_at < '2026-01-01' GROUP BY 1

best films:
  user: owner
  plan: [{from: rental, group: [film.title], measures: *fees, order: &best [{ref: fees, desc: true}], limit: 10}]
  sql: >-
    SELECT f.title, SUM(r.fee) AS s FROM rental r JOIN film f ON f.id = r.film_id
    GROUP BY f.id, f.title ORDER BY s DESC LIMIT 10

best customers:
  user: north
  plan: [{from: rental, group: [customer.first_name, customer.last_name], measures: *fees, order: *best, limit: 5}]
  sql: >-
    SELECT c.first_name, c.last_name, SUM(r.fee) AS s FROM rental r JOIN customer c ON c.id = r.customer_id
    WHERE r.chain = 'north' GROUP BY c.id, c.first_name, c.last_name ORDER BY s DESC LIMIT 5

rentals by genre:
  user: owner
  plan:
    - from: rental
      join: [{table: film}, {table: film_genre, kind: inner}]
      where: *last_year
      group: [genre.name]
      measures: [{name: n, fn: count, args: [{ref: rental}]}]
  sql: >-
    SELECT g.name, COUNT(DISTINCT r.id) FROM rental r JOIN film_genre x ON x.film_id = r.film_id JOIN genre g ON g.id = x.genre_id
    WHERE r.rented_at >= '2025-01-01' AND r.rented_at < '2026-01-01' GROUP BY g.id, g.name

not yet returned:
  user: north
  plan: [{from: rental, where: [{ref: returned_at, op: is_null}], select: [id, customer.email]}]
  sql: >-
    SELECT r.id, c.email FROM rental r JOIN customer c ON c.id = r.customer_id
    WHERE r.chain = 'north' AND r.returned_at IS NULL

fees of one address:
  user: owner
  plan: [{from: rental, where: [{ref: customer.email, op: named, args: [{value: c4242@example.com}]}], measures: *fees}]
  sql: SELECT SUM(r.fee) FROM rental r JOIN customer c ON c.id = r.customer_id WHERE c.email = 'c4242@example.com'

customers who never rented:
  user: north
  plan: [{from: customer, join: [{table: rental, kind: has_no}], measures: [{name: n, fn: count}]}]
  sql: >-
    SELECT COUNT(*) FROM customer c
    WHERE c.chain = 'north' AND NOT EXISTS (SELECT 1 FROM rental r WHERE r.customer_id = c.id AND r.chain = 'north')

average fee by chain:
  user: owner
  plan: [{from: rental, group: [chain], measures: [{name: mean, fn: avg, args: [{ref: fee}]}]}]
  sql: SELECT chain, AVG(fee) FROM rental GROUP BY chain

a surname in any case:
  user: owner
  plan:
    - from: customer
      derive: [{name: plain, fn: lower, args: [{ref: last_name}]}]
      where: [{ref: plain, op: eq, args: [{value: marluno}]}]
      select: [email]
  sql: SELECT email FROM customer WHERE LOWER(last_name) = 'marluno'
