from tests.support.small_shop import shop  # noqa: F401
