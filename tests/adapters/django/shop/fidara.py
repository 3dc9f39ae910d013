from django import forms
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db import transaction

from fidara_django import allow, expose

from .cases import cases
from .models import Line, Order, Payout, Store, Tag

EFFECTS = []
BROKEN = {
    "wrong_model": lambda: Line.objects.all(),
    "list": lambda: list(Order.objects.all()),
    "grouped": lambda: Order.objects.values("status").distinct(),
    "bytes": lambda: Order.objects.extra(where=["note = %s"], params=[b"x"]),
}


def orders(user):
    if user.username in BROKEN:
        return BROKEN[user.username]()
    if user.is_staff:
        return Order.objects.all()
    return cases().get(user.username, Order.objects.filter(store__members=user))


def stores(user):
    return Store.objects.all() if user.is_staff else user.store_set


def tags(user):
    return Tag.objects.all() if user.is_staff else Tag.objects.filter(private=False)


class OrderForm(forms.ModelForm):
    placed = forms.SplitDateTimeField(required=False)

    class Meta:
        model = Order
        fields = ("name", "store", "status", "total", "due", "placed", "urgent", "note", "extra", "tags")

    def clean_total(self):
        if self.cleaned_data["total"] > 1000:
            raise forms.ValidationError("Ask a manager.")
        return self.cleaned_data["total"]

    def save(self):
        send_mail("Saved", "", "shop@example.com", ["shop@example.com"])
        transaction.on_commit(lambda: EFFECTS.append("committed"))
        if self.cleaned_data["note"] == "fails later":
            transaction.on_commit(lambda: Order.objects.create(name="A-1", store=self.instance.store))
        return super().save()


def add_tag(user, record, values):
    return Tag.objects.create(**values)


expose(Order, orders, json_keys={"extra__gift__wrap": "boolean"}, scope_note="your stores' orders")
expose(Line, via="order")
expose(Store, stores, exclude=["rent"])
expose(Tag, tags)
expose(
    Payout,
    lambda user: Payout.objects if user.is_staff else None,
    columns={"fee": {"type": "decimal", "stored": "hundredths"}},
)
expose(User, lambda user: User.objects.filter(pk=user.pk), fields=["username", "password"])
allow("update", Order, ["note", "total", "store", "placed", "urgent", "due"], form=OrderForm)
allow("create", Order, ["name", "store", "total"], form=OrderForm)
allow("create", Tag, ["name"], function=add_tag, when=lambda user: user.is_staff)
