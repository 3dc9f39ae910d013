"""Runs the sample shop: fills its database, prints what each user may read, and serves."""

import json
import os
from urllib.parse import urlsplit

import django
import pymysql
from django.conf import settings
from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application

pymysql.install_as_MySQLdb()
url = urlsplit(os.environ["DATABASE"])
database = {"ENGINE": f"django.db.backends.{url.scheme.replace('sqlite', 'sqlite3')}", "NAME": url.path[1:]}
database |= {"HOST": url.hostname, "PORT": url.port, "USER": url.username, "PASSWORD": url.password or ""}
settings.configure(
    SECRET_KEY="of the tests",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="shop.urls",
    DATABASES={"default": database | {"ATOMIC_REQUESTS": True}},
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
    INSTALLED_APPS=[
        *(f"django.contrib.{each}" for each in ("auth", "contenttypes", "sessions")),
        "fidara_django",
        "shop",
    ],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    # The shop has no migrations, and its keys need these tables to be made along with its own.
    MIGRATION_MODULES={"auth": None, "contenttypes": None},
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates"}],
    EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend",
    LOGGING={
        "version": 1,
        "handlers": {"e": {"class": "logging.StreamHandler"}},
        "root": {"handlers": ["e"]},
    },
    USE_TZ=os.environ["USE_TZ"] == "True",
    TIME_ZONE="Europe/Berlin",
    FIDARA_URL=os.environ["FIDARA_URL"],
    FIDARA_WEBHOOK_SECRET=os.environ["FIDARA_WEBHOOK_SECRET"],
    FIDARA_QUERY_SECONDS=2,
)
django.setup()

from shop import sample  # noqa: E402

call_command("migrate", run_syncdb=True, verbosity=0)
sample.fill()
print(json.dumps(sample.facts()), flush=True)
run("127.0.0.1", int(os.environ["PORT"]), get_wsgi_application(), threading=True)
