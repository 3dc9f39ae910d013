CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT, active BOOLEAN);
CREATE TABLE sessions (token TEXT PRIMARY KEY, user_id INTEGER);
CREATE TABLE members (user_id INTEGER, team_id INTEGER);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, team_id INTEGER, subject TEXT, opened_at TEXT, state TEXT);
CREATE TABLE work (ticket_id INTEGER, hours REAL);

INSERT INTO users VALUES (1, 'lead@example.com', TRUE), (2, 'agent@example.com', TRUE);
INSERT INTO sessions VALUES ('sample-lead', 1), ('sample-agent', 2);
INSERT INTO members VALUES (1, 4), (1, 9), (2, 9);
INSERT INTO tickets VALUES
    (1, 4, 'Printer jams', '2025-03-03 09:15:00', 'open'),
    (2, 4, 'Cannot sign in', '2025-03-04 14:00:00', 'done'),
    (3, 9, 'Wrong invoice', '2025-04-10 11:30:00', 'open'),
    (4, 9, 'You have won', '2025-04-11 02:00:00', 'spam');
INSERT INTO work VALUES (1, 1.5), (1, 0.25), (2, 2), (3, 0.75), (4, 0.1);
