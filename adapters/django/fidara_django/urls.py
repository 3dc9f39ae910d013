from django.urls import path, re_path

from . import views

app_name = "fidara"
urlpatterns = [
    re_path(r"^(?P<hook>verify|user|catalogue|query|write)$", views.webhook),
    path("token", views.token, name="token"),
    path("launcher.js", views.launcher, name="launcher"),
]
