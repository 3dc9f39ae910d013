from django.db import models


class Receipt(models.Model):
    """The record of a write, committed with it, so that a repeated idempotency key writes once."""

    key: "models.CharField[str, str]" = models.CharField(max_length=64, primary_key=True)
    change: "models.CharField[str, str]" = models.CharField(max_length=64)
    record: "models.TextField[str, str]" = models.TextField()

    class Meta:
        default_permissions = ()


class SignOut(models.Model):
    """A session that has ended, kept for as long as its tokens could last."""

    mark: "models.CharField[str, str]" = models.CharField(max_length=32, primary_key=True)
    at: "models.BigIntegerField[int, int]" = models.BigIntegerField()  # unix time

    class Meta:
        default_permissions = ()
