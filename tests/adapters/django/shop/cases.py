"""Querysets of orders. Each is the scope of a user of the same name."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Sum, Value, Window
from django.db.models.functions import Coalesce, Now, Rank
from django.db.models.sql import Query
from django.utils import timezone

from .models import Line, Order, Store


def at(*parts):
    moment = datetime(*parts)
    return timezone.make_aware(moment) if settings.USE_TZ else moment


class OnlyUrgent(Query):
    """Adds its condition as late as it can, as packages for soft deletion do."""

    def get_compiler(self, *args, **kwargs):
        self.add_q(Q(urgent=True))
        return super().get_compiler(*args, **kwargs)


def cases():
    orders, lines = Order.objects.all(), Line.objects.filter(order=OuterRef("pk"))
    found = {
        "join": orders.filter(lines__quantity__gte=2),
        "distinct": orders.filter(tags__name__in=["red", "blue"]).order_by("tags__name").distinct(),
        "exclude": orders.exclude(tags__name="red"),
        "aggregate": orders.annotate(n=Count("lines"), q=Sum("lines__quantity")).filter(n__gt=1),
        "window": orders.annotate(r=Window(Rank(), partition_by="store", order_by="-total")).filter(r=1),
        "exists": orders.filter(~Exists(lines)),
        "subquery": orders.annotate(q=Subquery(lines.order_by("id").values("quantity")[:1])).filter(q=1),
        "union": orders.filter(name="A-1").union(orders.filter(name="B-1")),
        "late": QuerySet(Order, OnlyUrgent(Order)),
        "none": orders.none(),
        "empty_list": orders.filter(pk__in=[]),
        "manager": Store.objects.get(name="North").order_set,
        "related": orders.select_related("store").only("name", "store__name").filter(store__name="South"),
        "uuid": orders.filter(tags__in=[UUID(int=1), UUID(int=9)]),
        "decimal": orders.filter(total__gt=Decimal("19.99")),
        "decimals": orders.filter(total__in={Decimal("19.99"), Decimal("5.00")}),
        "date": orders.filter(due__range=(date(2026, 1, 1), date(2026, 1, 31))),
        "datetime": orders.filter(placed__gte=at(2026, 2, 1)),
        "local_month": orders.filter(placed__month=2),
        "duration": orders.filter(placed__lt=Now() - timedelta(days=3, hours=1)),
        "boolean": orders.filter(Q(urgent=True) | Q(due=None)),
        "null": orders.annotate(d=Coalesce("due", Value(None), output_field=Order.due.field)).filter(d=None),
        "percent": orders.filter(note__contains="50%s ?"),
        "percent_column": orders.filter(note__contains=F("name")),
        "modulo": orders.annotate(odd=F("id") % 2).filter(odd=1),
        "raw": orders.extra(where=["note LIKE '%%50%%s%%' OR note = %s"], params=["it's"]),
        "json": orders.filter(extra__gift__wrap=True),
        "set": orders.filter(name__in={"B-2", "A-1", "B-1", "C", "D"}),
    }
    if connection.vendor != "mysql":
        found["slice"] = orders.order_by("-total")[1:3]
        found["distinct_slice"] = orders.filter(lines__quantity__gt=0).order_by("-total").distinct()[:2]
    if connection.vendor == "postgresql":
        found["list_of_dates"] = orders.extra(
            where=["due = ANY(%s)"], params=[[date(2026, 1, 31), date(2025, 1, 1)]]
        )
        found["json_contains"] = orders.filter(extra__contains={"gift": {"wrap": False}})
        found["distinct_on"] = orders.order_by("store_id", "-total").distinct("store_id")
    return found
