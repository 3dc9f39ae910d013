from django.db import models


class Receipt(models.Model):
    """The record of a write, committed with it, so that a repeated idempotency key writes once."""

    key: "models.CharField[str, str]" = models.CharField(max_length=64, primary_key=True)
    change: "models.CharField[str, str]" = models.CharField(max_length=64)
    record: "models.TextField[str, str]" = models.TextField()

    class Meta:
        default_permissions = ()
