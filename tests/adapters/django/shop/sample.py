"""Fills the database, and asks the ORM itself what each user may read."""

from datetime import date
from unittest.mock import patch
from uuid import UUID

from django.contrib.auth.models import Permission, User
from django.utils import translation

from fidara_django import token_for

from .cases import at, cases
from .fidara import BROKEN, orders, stores, tags
from .models import Line, Order, Payout, Place, Store, Tag


def fill():
    Place.objects.create(name="Not a store")
    north, south = (Store.objects.create(name=name) for name in ("North", "South"))
    User.objects.create(username="staff", is_staff=True, is_superuser=True)
    ann, bob = (User.objects.create(username=name) for name in ("ann", "bob"))
    ann.user_permissions.set(Permission.objects.filter(codename__endswith="_order"))
    north.members.add(ann)
    south.members.add(bob, User.objects.create(username="colleague"))
    red, blue, secret = (
        Tag.objects.create(id=UUID(int=n), name=name, private=n == 3)
        for n, name in enumerate(("red", "blue", "watch"), 1)
    )
    rows = [
        ("A-1", north, "19.99", date(2026, 1, 31), at(2026, 2, 1, 0, 30, 0, 250), "", [red, secret], [1, 2]),
        (
            "A-2",
            north,
            "250.00",
            date(2026, 2, 1),
            at(2026, 1, 31, 23, 30),
            "50%s ? off A-2",
            [red, blue],
            [3],
        ),
        ("B-1", south, "5.00", None, None, "it's", [], []),
        ("B-2", south, "20.00", date(2025, 1, 1), None, "50 off", [blue], [1, 1]),
    ]
    for name, store, total, due, placed, note, labels, quantities in rows:
        more = {"note": note, "urgent": name == "A-1", "extra": {"gift": {"wrap": name == "A-1"}}}
        order = Order.objects.create(name=name, store=store, total=total, due=due, placed=placed, **more)
        order.tags.set(labels)
        Line.objects.bulk_create(Line(order=order, quantity=n, deleted=n == 2) for n in quantities)
    Payout.objects.create(amount=7)
    User.objects.bulk_create(User(username=name) for name in (*cases(), *BROKEN, "leaver", "changer"))


def keys(rows):
    return sorted({str(row.pk).replace("-", "") for row in rows})


def every_table(user):
    own, places, labels = list(orders(user)), list(stores(user).all()), list(tags(user))
    ids = {
        "shop_order": keys(own),
        "shop_line": keys(line for order in own for line in order.lines.all()),
        "shop_store": keys(places),
        "shop_place": keys(places),
        "shop_tag": keys(labels),
        "auth_user": keys([user]),
        "shop_order_tags": keys(Order.tags.through.objects.filter(order__in=own, tag__in=labels)),
        "shop_store_members": keys(Store.members.through.objects.filter(store__in=places, user=user)),
    }
    return ids | ({"shop_payout": keys(Payout.objects.all())} if user.is_staff else {})


def facts():
    found, scopes = {}, cases()
    for user in User.objects.all():
        name, is_main = user.username, user.username in ("staff", "ann", "bob")
        ids = {"shop_order": keys(scopes[name].all())} if name in scopes else {}
        found[name] = {"id": str(user.pk), "token": token_for(user), "every_table": is_main}
        found[name]["ids"] = every_table(user) if is_main else ids
    ann = User.objects.get(username="ann")
    with translation.override("de"):
        found["german"] = {"token": token_for(ann)}
    with patch("time.time", return_value=1e9):
        found["expired"] = {"token": token_for(ann)}
    User.objects.filter(username="leaver").update(is_active=False)
    User.objects.filter(username="changer").update(password="another")
    return found | {"cases": list(scopes)}
