from typing import Any

from django import template
from django.conf import settings
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.html import format_html

from fidara_django.tokens import may_chat

register = template.Library()


@register.simple_tag(takes_context=True)
def fidara_launcher(context: Any) -> str:
    """The chat's bubble, for a user who may use it."""
    request = getattr(context, "request", None)
    if request is None or not hasattr(request, "user") or not may_chat(request.user):
        return ""
    return format_html(
        '<script src="{}" data-fidara="{}" data-token-url="{}" data-csrf="{}" defer></script>',
        reverse("fidara:launcher"),
        settings.FIDARA_URL.rstrip("/"),
        reverse("fidara:token"),
        get_token(request),
    )
