from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class FidaraConfig(AppConfig):
    """The Django app. It imports each installed app's `fidara.py`, as the admin does `admin.py`."""

    name = "fidara_django"
    verbose_name = "Fidara"

    def ready(self) -> None:
        autodiscover_modules("fidara")
