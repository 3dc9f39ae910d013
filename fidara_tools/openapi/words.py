"""The names in a document, reduced to plain words."""

import re

from fidara_core.sources import plain_words

_OF_THE_CODE = re.compile(
    r"(_(read|create|out|response|dto|serializer|schema|public|model|representation|collection_item|resource|object))+$"
)
_IN_SHORT = re.compile(
    r"^(brief|nested|minimal|simple)_|_(brief|meta|summary|ref|reference|compact|simple|short|mini)$"
)


def snake(name: str) -> str:
    return "_".join(plain_words(name))


def noun_of(schema_name: str) -> str:
    """What a schema's records are: `OrderRead` gives order."""
    return _OF_THE_CODE.sub("", snake(schema_name.rpartition(".")[2]))


def in_full(noun: str) -> str:
    """`company_brief` and `brief_company` are a company."""
    return _IN_SHORT.sub("", noun)
