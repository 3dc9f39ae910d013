"""The module's row conditions, query runner, transaction and value checks, in real PHP on a real MariaDB."""

import json
import secrets
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.services import MARIADB, require_program, require_server

MODULE = Path(__file__).parents[3] / "adapters/dolibarr/fidara"
DATA = """
CREATE TABLE x_societe_commerciaux (fk_soc int, fk_user int);
INSERT INTO x_societe_commerciaux VALUES (1, 7), (1, 8), (2, 8);
CREATE TABLE x_records (rowid int, fk_soc int, priv int, fk_user_creat int, amount double, secret int);
INSERT INTO x_records VALUES
    (1, 1, 0, 9, 0.1, 0), (2, 2, 0, 9, 0.2, 0), (3, 3, 0, 9, 0, 0),
    (4, NULL, 0, 9, 0, 0), (5, 1, 1, 9, 0, 0), (6, 1, 1, 7, 0, 0)
"""
QUERY = """
$columns = ['amount' => Column::decimal('t.amount'), 'hidden' => Column::stored('secret')->onlyIf(false),
    'gone' => Column::stored('gone')];
$table = new Table('records', 'records', $columns, []);
$table->fit('x_', array_fill_keys(['rowid', 'fk_soc', 'priv', 'fk_user_creat', 'secret'], ['int', null]));
echo Query::run($link, Query::over([$table], Table::prefixed($in['sql'], 'x_')), $in['params'], $in['seconds']);
"""


def php(code, **given):
    script = f"""namespace Fidara;
        require '{MODULE}/src/autoload.php';
        $in = json_decode(stream_get_contents(STDIN), true);
        try {{ {code} }} catch (Refusal $refusal) {{ echo json_encode(['error' => $refusal->getMessage()]); }}"""
    done = subprocess.run(
        [require_program("php"), "-r", script], input=json.dumps(given), capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def connected():
    """Runs PHP in which `$link` is a connection to a scratch database."""
    server, name = urlsplit(require_server(MARIADB)), f"fidara_{secrets.token_hex(6)}"
    login = [server.hostname, server.username, server.password or "", None, server.port]
    connect = "$link = new \\mysqli(...$in['login']);"

    def execute(script):
        php(
            connect + "array_map([$link, 'query'], $in['script']); echo 1;",
            login=login,
            script=script.split(";"),
        )

    execute(f"CREATE DATABASE {name}; USE {name}; {DATA}")
    yield lambda code, **given: php(f"{connect} $link->select_db('{name}'); {code}", login=login, **given)
    execute(f"DROP DATABASE {name}")


@pytest.fixture
def query(connected):
    return lambda sql, *params, seconds=120: connected(QUERY, sql=sql, params=params, seconds=seconds)


@pytest.mark.parametrize(
    ("own_party", "reps", "documents", "contacts"),
    [
        (0, None, [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 6]),
        (0, [7], [1, 5, 6], [1, 4, 6]),
        (0, [7, 8], [1, 2, 5, 6], [1, 4, 6]),
        (0, [], [], [1, 4, 6]),
        (3, None, [3], [3]),
        (3, [7], [3], [3]),
    ],
)
def test_a_scope_admits_just_the_users_rows(query, own_party, reps, documents, contacts):
    conditions = php(
        "$scope = new Scope(...$in['user']); echo json_encode([$scope->party('r.fk_soc'), $scope->contact('r')]);",
        user=[7, own_party, reps],
    )
    found = [query(f"SELECT id FROM `records` r WHERE {where or 'TRUE'} ORDER BY id") for where in conditions]
    assert [[row["id"] for row in reply["rows"]] for reply in found] == [documents, contacts]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT SUM(amount) AS total FROM `records`",
        "WITH a AS (SELECT amount FROM `records`) SELECT SUM(amount) AS total FROM a",
        "\nwith recursive a AS (SELECT amount FROM `records`) SELECT SUM(amount) AS total FROM a",
        "(SELECT SUM(amount) AS total FROM `records`) UNION (SELECT SUM(amount) FROM `records`)",
    ],
)
def test_stored_floats_add_up_exactly_in_any_shape_of_query(query, sql):
    assert query(sql) == {"rows": [{"total": "0.30000000"}]}


@pytest.mark.parametrize("value", [None, 2**53 + 1, 1.5, "O'Neil \\ ? \U0001f600", ""])
def test_a_parameter_comes_back_unchanged(query, value):
    assert query("SELECT ? AS `0`", value) == {"rows": [{"0": value}]}


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("DELETE FROM x_records", "Only a SELECT"),
        ("SELECT 1; DELETE FROM x_records", "syntax"),
        ("SELECT rowid FROM x_records FOR UPDATE", "READ ONLY"),
        ("SELECT hidden FROM `records`", "Unknown column"),
        ("SELECT gone FROM `records`", "Unknown column"),
        ("SELECT ?", "do not fit"),
    ],
)
def test_a_query_that_may_not_run_gets_a_reason(query, sql, words):
    assert words in query(sql)["error"]


def test_a_slow_query_is_stopped(query):
    assert "max_statement_time" in query("SELECT SUM(SLEEP(1)) FROM x_records", seconds=1)["error"]


def test_a_long_result_says_that_it_was_cut(query):
    reply = query("SELECT REPEAT('x', 1000000) AS text FROM seq_1_to_50")
    assert reply["truncated"] and len(reply["rows"]) < 50


@pytest.mark.parametrize(
    ("keep", "between", "outcome"),
    [
        (True, "DO 0", ["done", 2]),
        (False, "DO 0", ["done", 0]),
        # What a deadlock does
        (True, "ROLLBACK", ["The transaction was lost.", 0]),
        (False, "ROLLBACK", ["The transaction was lost.", 0]),
    ],
)
def test_a_write_is_saved_whole_or_not_at_all(connected, keep, between, outcome):
    code = """mysqli_report(MYSQLI_REPORT_OFF);
        $link->query('CREATE TEMPORARY TABLE saved (n int) ENGINE=innodb');
        $steps = ['INSERT INTO saved VALUES (1)', $in['between'], 'INSERT INTO saved VALUES (2)'];
        try {
            Transaction::run((object) ['db' => $link], fn () => array_map([$link, 'query'], $steps), $in['keep']);
        } catch (\\RuntimeException $fault) {
            $said = $fault->getMessage();
        }
        echo json_encode([$said ?? 'done', $link->query('SELECT n FROM saved')->num_rows]);"""
    assert connected(code, keep=keep, between=between) == outcome


@pytest.mark.parametrize(
    ("kind", "domain", "good", "sent", "bad"),
    [
        ("boolean", {"kind": "boolean"}, False, "0", ["no", 2]),
        ("integer", {"kind": "number"}, -3, "-3", ["1.5", "3\n", True, [1]]),
        ("decimal", {"kind": "number"}, "7500.10", "7500.10", ["7,5", "1e3"]),
        ("string", {"kind": "text", "max_length": 2}, "\u00e9\u00e9", "\u00e9\u00e9", ["abc", 5]),
        ("string", {"kind": "enum", "options": [{"value": "g"}]}, "g", "g", ["G"]),
        ("date", {"kind": "date"}, "1970-01-02", "86400", ["2027-02-30", "tomorrow"]),
    ],
)
def test_a_value_is_checked_before_the_api_can_bend_it(kind, domain, good, sent, bad):
    code = """date_default_timezone_set('UTC');
        $field = Column::computed($in['kind'], '')->with(values: $in['domain']);
        echo json_encode(Values::forApi('field', $field, $in['value']));"""
    replies = [php(code, kind=kind, domain=domain, value=value) for value in [good, *bad]]
    assert replies == [sent] + [{"error": "This value does not fit the field."}] * len(bad)


@pytest.mark.parametrize("version", ["21.0.2", "23.0.0-beta", "220.1"])
@pytest.mark.parametrize("hook", ["verify", "catalogue", "query", "write"])
def test_no_webhook_answers_on_a_major_version_that_was_not_checked(version, hook):
    status, body = webhook_on(version, hook)
    assert status == 503
    assert f"Dolibarr 22, and this is {version}" in json.loads(body)["error"]


def test_any_release_of_a_checked_version_is_served():
    assert webhook_on("22.0.9", "other") == [404, '{"error": "No such webhook."}']


def webhook_on(version, hook):
    return php(
        """define('DOL_VERSION', $in['version']);
        eval('function getDolGlobalString() { return "secret"; } function isModEnabled() { return true; }
            function dol_syslog() {}');
        echo json_encode(Webhooks::answer('/fidara/' . $in['hook'], 'secret', []));""",
        version=version,
        hook=hook,
    )
