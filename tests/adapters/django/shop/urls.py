from django.contrib.auth import login, logout
from django.contrib.auth.models import User
from django.core import mail
from django.http import HttpResponse, JsonResponse
from django.template import engines
from django.urls import include, path

from .fidara import EFFECTS

PAGE = """{% load fidara %}<!doctype html><html lang="en"><title>Shop</title><h1>Shop</h1>{% fidara_launcher %}"""


def page(request, name=None):
    if name:
        login(request, User.objects.get(username=name))
    return HttpResponse(engines["django"].from_string(PAGE).render({}, request))


def leave(request):
    logout(request)
    return HttpResponse()


def rotate(request):
    request.session.cycle_key()
    return HttpResponse()


def effects(request):
    done = [*("mail" for _ in getattr(mail, "outbox", ())), *EFFECTS]
    mail.outbox, EFFECTS[:] = [], []
    return JsonResponse(done, safe=False)


urlpatterns = [path("", page), path("as/<name>", page), path("effects", effects)]
urlpatterns += [path("leave", leave), path("rotate", rotate), path("fidara/", include("fidara_django.urls"))]
