from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("fidara_django", "0001_initial"),)
    operations = (
        migrations.CreateModel(
            name="SignOut",
            fields=[
                ("mark", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("at", models.BigIntegerField()),
            ],
            options={"default_permissions": ()},
        ),
    )
