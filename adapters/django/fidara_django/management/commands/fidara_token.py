from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.core.management.base import BaseCommand, CommandError, CommandParser

from fidara_django.tokens import token_for


class Command(BaseCommand):
    help = "Prints a user's token, for `fidara check`."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> str:
        users: Any = get_user_model()
        try:
            return token_for(users._default_manager.get(**{users.USERNAME_FIELD: username}))
        except ObjectDoesNotExist:
            raise CommandError(f"There is no user called {username}.") from None
