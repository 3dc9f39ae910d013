from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out
from django.utils.module_loading import autodiscover_modules

from .tokens import end_tokens


class FidaraConfig(AppConfig):
    """The Django app. It imports each installed app's `fidara.py`, as the admin does `admin.py`."""

    name = "fidara_django"
    verbose_name = "Fidara"

    def ready(self) -> None:
        user_logged_out.connect(end_tokens)
        autodiscover_modules("fidara")
