import pytest

from fidara_core.store.database import Store


@pytest.fixture
async def store(store_url):
    store = await Store.open(store_url)
    yield store
    await store.close()
