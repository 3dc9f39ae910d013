import pytest

from tests.support.writes import full_shop, open_desk


@pytest.fixture
async def each_store(store_url):
    async with open_desk(store_url) as desk:
        yield desk


@pytest.fixture
async def desk(tmp_path):
    async with open_desk(f"sqlite:///{tmp_path}/store.sqlite") as desk:
        yield desk


@pytest.fixture
async def shop(store_url):
    async with open_desk(store_url, full_shop()) as desk:
        yield desk
