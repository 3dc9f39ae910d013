"""Runs the sample shop on FastAPI or Flask: fills its database, prints what each user may read, and serves."""

import json
import os
from unittest.mock import patch

import flask
import uvicorn
from fastapi import Cookie, FastAPI
from fastapi.responses import HTMLResponse
from shop_models import BROKEN, CASES, Base, Line, Order, Store, Tag, User, fill
from sqlalchemy import create_engine, event, inspect, make_url, select
from sqlalchemy.ext.asyncio import async_sessionmaker, create_async_engine
from sqlalchemy.orm import Session, sessionmaker

from fidara_sqlalchemy import Adapter, Refused, for_fastapi, for_flask

url, driver, port = make_url(os.environ["DATABASE"]), os.environ["DRIVER"], int(os.environ["PORT"])
is_async = driver in ("aiosqlite", "asyncpg")
plain = {"sqlite": "pysqlite", "postgresql": "psycopg", "mysql": "pymysql"}[url.drivername]
engine = create_engine(url.set(drivername=f"{url.drivername}+{plain}"))
effects = []


def orders(user):
    own = select(Order) if user.name == "staff" else select(Order).where(Order.store_id == user.store_id)
    return (CASES | BROKEN).get(user.name, own)


def stores(user):
    return select(Store) if user.name == "staff" else select(Store).where(Store.id == user.store_id)


def tags(user):
    return select(Tag) if user.name == "staff" else select(Tag).where(~Tag.private)


def change_order(session, user, order, values):
    if values.get("total", 0) > 1000:
        raise Refused("Ask a manager.", "total")
    for name, value in values.items():
        setattr(order, name, value)
    event.listen(session, "after_commit", lambda session: effects.append("committed"))
    session.commit()
    return order


def add_tag(session, user, record, values):
    return Tag(**values)


async def add_tag_async(session, user, record, values):
    session.add(tag := Tag(**values))
    await session.commit()
    return tag


fidara = Adapter(
    async_sessionmaker(create_async_engine(url.set(drivername=f"{url.drivername}+{driver}")))
    if is_async
    else sessionmaker(engine),
    url=os.environ["FIDARA_URL"],
    secret=os.environ["FIDARA_WEBHOOK_SECRET"],
    user=lambda session, user_id: session.get(User, int(user_id)),
    profile=lambda user: {"role": "user", "display_name": user.name},
    translate=lambda user, text: {"Open": "Offen"}.get(text, text) if user.name == "bob" else text,
    timezone="UTC",
    query_seconds=2,
)
fee = {"fee": {"type": "decimal", "stored": "hundredths"}}
fidara.expose(
    Order, orders, json_keys={"extra__gift__wrap": "boolean"}, columns=fee, scope_note="your store's orders"
)
fidara.expose(Line, via="order_id")
fidara.expose(Store, stores, exclude=["kind"])
fidara.expose(Tag, tags)
fidara.expose(User, lambda user: select(User) if user.name == "staff" else None)
changeable = ["note", "total", "fee", "status", "due", "placed", "store_id"]
fidara.allow("update", Order, changeable, change_order, when=lambda user: user.name == "ann")
fidara.allow(
    "create", Tag, ["name"], add_tag_async if is_async else add_tag, when=lambda user: user.name == "staff"
)


def facts_of(session, user):
    """What the ORM itself gives the user."""

    def read(statement):
        return session.scalars(statement).unique().all()

    def keys(rows):
        return sorted({"/".join(map(str, inspect(row).identity)).replace("-", "") for row in rows})

    is_main = user.name in ("staff", "ann", "bob")
    own = [] if user.name in BROKEN else read(orders(user))
    ids = {"orders": keys(own)}
    if is_main:
        labels = read(tags(user))
        ids["stores"] = ids["places"] = keys(read(stores(user)))
        ids["tags"], ids["lines"] = keys(labels), keys(line for order in own for line in order.lines)
        ids["order_tags"] = sorted(
            f"{order.id}/{tag.id.hex}" for order in own for tag in order.tags if tag in labels
        )
        ids |= {"user": keys(read(select(User)))} if user.name == "staff" else {}
    return {"id": str(user.id), "token": fidara.token_for(user.id), "every_table": is_main, "ids": ids}


Base.metadata.create_all(engine)
with Session(engine) as session:
    fill(session)
    facts = {user.name: facts_of(session, user) for user in session.scalars(select(User)).all()}
with patch("time.time", return_value=1e9):
    facts["expired"] = {"token": fidara.token_for(1)}
facts |= {"gone": {"token": fidara.token_for(999)}, "cases": list(CASES), "broken": list(BROKEN)}
print(json.dumps(facts), flush=True)


def take_effects():
    done, effects[:] = effects[:], []
    return done


def signed_in(user_id: str | None = Cookie(None)):
    return user_id


def page(name: str):
    html = f'<!doctype html><html lang="en"><title>Shop</title><h1>Shop</h1>{fidara.launcher()}'
    return HTMLResponse(html, headers={"Set-Cookie": f"user_id={facts[name]['id']}; Path=/"})


if os.environ["WEB"] == "flask":
    app = flask.Flask(__name__)
    app.register_blueprint(for_flask.blueprint(fidara, lambda: flask.request.cookies.get("user_id")))
    app.get("/effects")(take_effects)
    app.run(port=port)
else:
    app = FastAPI()
    app.include_router(for_fastapi.router(fidara, signed_in))
    app.get("/effects")(take_effects)
    app.get("/as/{name}")(page)
    uvicorn.run(app, port=port, log_level="warning")
