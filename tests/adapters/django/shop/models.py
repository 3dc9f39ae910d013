import uuid

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy


class Cents(models.IntegerField):
    def from_db_value(self, value, expression, connection):
        return value / 100


class Place(models.Model):
    name = models.CharField(max_length=40)
    rent = models.IntegerField(default=0)


class Store(Place):
    members = models.ManyToManyField(settings.AUTH_USER_MODEL)
    api_key = models.CharField(max_length=40, default="hush")


class Tag(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=40)
    private = models.BooleanField(default=False)


class Order(models.Model):
    name = models.CharField(gettext_lazy("name"), max_length=20, unique=True)
    store = models.ForeignKey(Store, models.CASCADE)
    status = models.CharField(max_length=1, choices=[("o", "Open"), ("s", "Shipped")], default="o")
    total = models.DecimalField(max_digits=9, decimal_places=2, default=0, help_text="With <b>tax</b>")
    due = models.DateField(null=True, blank=True)
    placed = models.DateTimeField(null=True, blank=True)
    urgent = models.BooleanField(default=False)
    note = models.CharField(max_length=40, blank=True)
    extra = models.JSONField(default=dict, blank=True)
    tags = models.ManyToManyField(Tag, blank=True)


class Kept(models.Manager):
    def get_queryset(self):
        return super().get_queryset().filter(deleted=False)


class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    quantity = models.IntegerField()
    deleted = models.BooleanField(default=False)

    objects = Kept()


class Payout(models.Model):
    amount = models.IntegerField()
    fee = Cents(default=1999)
    tip = Cents(default=50)
