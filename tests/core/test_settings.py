import re
from pathlib import Path

import pytest

from fidara_core import Fidara, Section, StartupError
from fidara_core.registry import load_registry
from fidara_core.settings import Settings, read_section, read_values, report_unknown

ROOT = Path(__file__).parents[2]


def settings_from(tmp_path, dotenv=b"", yaml=None, **environ):
    (tmp_path / ".env").write_bytes(dotenv)
    if yaml is not None:
        (tmp_path / "fidara.yaml").write_bytes(yaml)
        environ["FIDARA_CONFIG_FILE"] = str(tmp_path / "fidara.yaml")
    return read_section(Settings, read_values(environ, tmp_path / ".env"))


def built_in_names():
    registry = load_registry()
    ours = [
        each
        for each in registry.sections
        if each.__module__.startswith(("fidara_agents_builtin", "fidara_tools"))
    ]
    return {name for section in (Settings, *ours) for name in section.names()}


def test_the_environment_beats_the_file_which_beats_dotenv(tmp_path):
    dotenv = b"FIDARA_PORT=1\nFIDARA_ROW_CAP=1\nFIDARA_HOST=dotenv\n"
    settings = settings_from(tmp_path, dotenv, b"port: 2\nrow_cap: 2\n", FIDARA_PORT="3")
    assert (settings.port, settings.row_cap, settings.host) == (3, 2, "dotenv")


def test_defaults(tmp_path):
    settings = settings_from(tmp_path, FIDARA_APP_URL="https://erp.example:8443/app/", FIDARA_LLM_MODEL="")
    assert (settings.host, settings.port, settings.row_cap, settings.turns_per_minute) == (
        "127.0.0.1",
        8000,
        50_000,
        60,
    )
    assert (settings.llm_model, settings.llm_sees_data, settings.admin_roles) == (None, True, ())
    assert settings.framed_by == ("https://erp.example:8443",)


@pytest.mark.parametrize(
    "saved", [lambda t: t.encode(), lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_files_as_people_save_them(tmp_path, saved):
    dotenv = saved("FIDARA_LLM_API_KEY='a${b}#c'\nexport FIDARA_ADMIN_ROLES=Sales Manager, admin\n")
    yaml = saved(
        "webhook_secret: 0123\nFIDARA_LLM_SEES_DATA: no\nllm_extra_body: {top_k: 5}\n"
        "llm_model:\nframe_ancestors: [https://a.example]\n"
    )
    settings = settings_from(tmp_path, dotenv, yaml)
    assert (settings.llm_api_key, settings.admin_roles) == ("a${b}#c", ("Sales Manager", "admin"))
    assert (settings.webhook_secret, settings.llm_sees_data, settings.llm_model) == ("0123", False, None)
    assert (settings.llm_extra_body, settings.framed_by) == ({"top_k": 5}, ("https://a.example",))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("APP_URL", "erp.example"),
        ("APP_URL", "http://erp.example:port"),
        ("LLM_TIMEOUT", "nan"),
        ("LLM_EXTRA_BODY", "{top_k"),
        ("DATABASE_URL", "mysql://me:hunter2@db/x"),
        ("WEBHOOK_SECRET", "hünter2"),
        ("ACCENT_COLOR", "red;}"),
        ("FRAME_ANCESTORS", "https://a.example;script-src"),
    ],
)
def test_a_bad_value_is_one_line_that_names_the_setting_and_not_the_value(tmp_path, name, value):
    with pytest.raises(StartupError, match=rf"^FIDARA_{name} is not valid: [^\n]+$") as raised:
        settings_from(tmp_path, **{f"FIDARA_{name}": value})
    assert value not in str(raised.value)


@pytest.mark.parametrize("text", [b"port: [", b"- a list", b"\x80\x81"])
def test_a_broken_file_is_named(tmp_path, text):
    with pytest.raises(StartupError, match=r"FIDARA_CONFIG_FILE: .*fidara\.yaml"):
        settings_from(tmp_path, yaml=text)


async def test_a_missing_setting_is_named(tmp_path):
    with pytest.raises(StartupError, match="FIDARA_WEBHOOK_SECRET is not set"):
        async with Fidara.open(values={}, app_url="http://127.0.0.1:1", data_dir=tmp_path):
            pass


def test_an_unknown_name_is_logged_with_the_nearest(caplog):
    report_unknown({"ROW_CPA": "x", "PORT": "1"}, [Settings])
    assert caplog.messages == [
        "FIDARA_ROW_CPA is not a setting and is ignored. The nearest is FIDARA_ROW_CAP."
    ]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("LLM_MODLE", "LLM_MODEL"),
        ("LLM_SEE_DATA", "LLM_SEES_DATA"),
        ("LLM_KEY", "LLM_API_KEY"),
        *(
            (name, "LLM_BASE_URL")
            for name in (
                "LLM_BASEURL",
                "LMM_BASE_URL",
                "BASE_URL",
                "LLM_URL",
                "LLM_ENDPOINT",
                "OPENAI_BASE_URL",
                "OLLAMA_HOST",
                "MODEL_URL",
                "API_BASE",
            )
        ),
    ],
)
async def test_a_near_miss_of_a_model_setting_stops_the_start(tmp_path, name, meant):
    with pytest.raises(
        StartupError, match=rf"^FIDARA_{name} is not a setting. Did you mean FIDARA_{meant}\?$"
    ):
        async with Fidara.open(values={name: "x"}, data_dir=tmp_path):
            pass


@pytest.mark.parametrize("name", ["FIDRA_LLM_BASE_URL", "FIDARALLM_BASE_URL", "FEDARA_LLM_SEES_DATA"])
def test_a_misspelt_prefix_of_a_model_setting_stops_the_start(tmp_path, name):
    with pytest.raises(StartupError, match=rf"^{name} is not a setting. Did you mean FIDARA_LLM_"):
        read_values({name: "x"}, tmp_path / ".env")


def test_another_programs_model_settings_are_left_alone(tmp_path):
    assert (
        read_values({"LLM_BASE_URL": "x", "LITELLM_API_KEY": "x", "APP_LLM_MODEL": "x"}, tmp_path / ".env")
        == {}
    )


def test_nested_model_settings_stop_the_start(tmp_path):
    (tmp_path / "f.yaml").write_text("llm:\n  sees_data: false\n")
    values = read_values({"FIDARA_CONFIG_FILE": str(tmp_path / "f.yaml")}, tmp_path / ".env")
    with pytest.raises(StartupError, match="do not nest"):
        report_unknown(values, [Settings])


def test_a_name_far_from_any_model_setting_is_only_logged(caplog):
    report_unknown({"LLM_TEMPERATURE": "0", "CHURN_MODEL": "x"}, [Settings])
    assert len(caplog.messages) == 2


def test_a_section_reads_only_its_own_names():
    class Churn(Section):
        prefix = "churn"
        days: int

    assert read_section(Churn, {"CHURN_DAYS": "30", "DAYS": "1"}).days == 30
    with pytest.raises(StartupError, match="FIDARA_CHURN_DAYS is not valid: it is required"):
        read_section(Churn, {})


def test_the_docs_list_exactly_the_settings():
    text = (ROOT / "docs/settings.md").read_text()
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", text, re.MULTILINE)) == built_in_names()


def test_the_example_file_is_valid_and_names_only_real_settings():
    assert set(re.findall(r"FIDARA_([A-Z_]+)=", (ROOT / ".env.example").read_text())) <= built_in_names()
    assert read_section(Settings, read_values({}, ROOT / ".env.example")).llm_model is None
