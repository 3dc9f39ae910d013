from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True
    operations = (
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("change", models.CharField(max_length=64)),
                ("record", models.TextField()),
            ],
            options={"default_permissions": ()},
        ),
    )
