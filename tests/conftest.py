import gc
import logging
import sys

import pytest

from fidara_core.store.database import Store
from tests.support.needs import MARKERS, needs_of
from tests.support.writes import STORES, store_address


def pytest_configure(config):
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


@pytest.hookimpl(tryfirst=True)  # Before `-m` looks at the markers.
def pytest_collection_modifyitems(items):
    for item in items:
        for marker in needs_of(item):
            item.add_marker(marker)


def pytest_collection_finish():
    """A full garbage collection walks all modules and collected tests, which takes a second, so make them rare."""
    gc.set_threshold(*gc.get_threshold()[:2], 1000)


@pytest.fixture(scope="session", autouse=True)
def _shared_bytecode(tmp_path_factory):
    """Where no bytecode is kept beside the source, each program that a test starts would compile it all anew."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.dont_write_bytecode:
            patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
        yield


@pytest.fixture(params=STORES)
def store_url(request, tmp_path):
    """The address of an empty store, on each engine in turn."""
    with store_address(request.param, tmp_path) as address:
        yield address


@pytest.fixture
async def store(store_url):
    store = await Store.open(store_url)
    yield store
    await store.close()


@pytest.fixture(autouse=True)
def _own_log_levels():
    """A command run in this process sets log levels, which must not reach the next test."""

    def loggers():
        known = logging.root.manager.loggerDict.values()
        return [logging.root, *(logger for logger in known if isinstance(logger, logging.Logger))]

    before = {logger: logger.level for logger in loggers()}
    yield
    for logger in loggers():
        if logger.name.startswith(("fidara", "root")):
            logger.setLevel(before.get(logger, logging.NOTSET))
