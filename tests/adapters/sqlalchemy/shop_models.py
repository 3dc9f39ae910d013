"""A small shop's tables, its sample rows, and selects of orders that are each the scope of one user."""

import enum
import os
from datetime import UTC, date, datetime
from decimal import Decimal
from uuid import UUID, uuid4

from sqlalchemy import (
    ARRAY,
    JSON,
    Column,
    Date,
    DateTime,
    ForeignKey,
    Integer,
    Numeric,
    String,
    Table,
    TypeDecorator,
    any_,
    cast,
    event,
    func,
    literal,
    select,
    text,
    union,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import (
    DeclarativeBase,
    Mapped,
    Session,
    aliased,
    joinedload,
    mapped_column,
    relationship,
    with_loader_criteria,
)


class Base(DeclarativeBase):
    type_annotation_map = {str: String(40), Decimal: Numeric(9, 2)}  # noqa: RUF012


class Cents(TypeDecorator):
    impl, cache_ok = Integer, True

    def process_bind_param(self, value, dialect):
        return None if value is None else int(value * 100)

    def process_result_value(self, value, dialect):
        return None if value is None else Decimal(value) / 100


class Status(enum.Enum):
    OPEN = "Open"
    SHIPPED = "Shipped"


class User(Base):
    __tablename__ = "user"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    hashed_password: Mapped[str] = mapped_column(default="hush")
    store_id: Mapped[int | None]


class Place(Base):
    __tablename__ = "places"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    kind: Mapped[str]
    __mapper_args__ = {"polymorphic_on": "kind", "polymorphic_identity": "place"}  # noqa: RUF012


class Store(Place):
    __tablename__ = "stores"
    id: Mapped[int] = mapped_column(ForeignKey("places.id"), primary_key=True)
    __mapper_args__ = {"polymorphic_identity": "store"}  # noqa: RUF012


class Tag(Base):
    __tablename__ = "tags"
    id: Mapped[UUID] = mapped_column(primary_key=True, default=uuid4)
    name: Mapped[str]
    private: Mapped[bool] = mapped_column(default=False)


order_tags = Table(
    "order_tags",
    Base.metadata,
    Column("order_id", ForeignKey("orders.id"), primary_key=True),
    Column("tag_id", ForeignKey("tags.id"), primary_key=True),
)


class Order(Base):
    __tablename__ = "orders"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    store_id: Mapped[int] = mapped_column(ForeignKey("stores.id"))
    status: Mapped[Status] = mapped_column(default=Status.OPEN)
    total: Mapped[Decimal] = mapped_column(doc="With tax")
    fee: Mapped[Decimal] = mapped_column(Cents)
    tip: Mapped[Decimal | None] = mapped_column(Cents)
    due: Mapped[date | None]
    placed: Mapped[datetime | None] = mapped_column(DateTime(timezone=True))
    note: Mapped[str]
    extra: Mapped[dict] = mapped_column(JSON().with_variant(JSONB, "postgresql"))
    tags: Mapped[list[Tag]] = relationship(secondary=order_tags)
    lines: Mapped[list["Line"]] = relationship()


class Line(Base):
    __tablename__ = "lines"
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id"), primary_key=True)
    place: Mapped[int] = mapped_column(primary_key=True)
    quantity: Mapped[int]
    deleted: Mapped[bool]


@event.listens_for(Session, "do_orm_execute")
def hide_deleted_lines(state):
    if state.is_select:
        state.statement = state.statement.options(with_loader_criteria(Line, ~Line.deleted))


def fill(session):
    north, south = Store(name="North"), Store(name="South")
    red, blue, secret = (Tag(id=UUID(int=n), name=name, private=n == 3) for n, name in enumerate("rbw", 1))
    session.add_all([north, south, Place(name="Not a store"), red, blue, secret])
    session.flush()
    early, late = datetime(2026, 1, 31, 23, 30, tzinfo=UTC), datetime(2026, 2, 1, 0, 30, tzinfo=UTC)
    rows = [
        ("A-1", north, "19.99", date(2026, 1, 31), late, "", [red, secret], [1, 2]),
        ("A-2", north, "250.00", date(2026, 2, 1), early, "50%s ? $1 off", [red, blue], [3]),
        ("B-1", south, "5.00", None, None, "it's", [], []),
        ("B-2", south, "20.00", date(2025, 1, 1), None, "50 off", [blue], [1, 1]),
    ]
    for name, store, total, due, placed, note, tags, quantities in rows:
        order = Order(
            name=name, store_id=store.id, total=Decimal(total), fee=Decimal(total), due=due, placed=placed
        )
        order.note, order.tags, order.extra = note, tags, {"gift": {"wrap": name == "A-1"}}
        order.status = Status.SHIPPED if name == "B-2" else Status.OPEN
        order.lines = [Line(place=place, quantity=n, deleted=n == 2) for place, n in enumerate(quantities)]
        session.add(order)
    session.add_all(
        [User(name="staff"), User(name="ann", store_id=north.id), User(name="bob", store_id=south.id)]
    )
    session.add_all(User(name=name) for name in (*CASES, *BROKEN))
    session.commit()


ORDERS, OTHER = select(Order), aliased(Order)
LARGE = select(Order.id).where(Order.total > 100).cte("large")
CASES = {
    "join": ORDERS.join(Order.lines).where(Line.quantity >= 2),
    "distinct_limit": ORDERS.join(Order.lines).distinct().order_by(Order.total.desc()).limit(2),
    "offset": ORDERS.options(joinedload(Order.lines)).order_by(Order.total).limit(2).offset(1),
    "exists": ORDERS.where(~Order.lines.any()),
    "grouped": ORDERS.where(
        Order.id.in_(select(Line.order_id).group_by(Line.order_id).having(func.count() > 1))
    ),
    "alias": select(OTHER).where(OTHER.name == "B-1"),
    "cte": ORDERS.join(LARGE, LARGE.c.id == Order.id),
    "union": ORDERS.where(
        Order.id.in_(union(select(LARGE.c.id), select(Order.id).where(Order.name == "B-1")))
    ),
    "criteria": ORDERS.options(with_loader_criteria(Order, Order.name == "B-2")),
    "empty_list": ORDERS.where(Order.id.in_([])),
    "set": ORDERS.where(Order.name.in_({"B-2", "A-1", "B-1", "C", "D"})),
    "enum": ORDERS.where(Order.status.in_([Status.SHIPPED])),
    "decorator": ORDERS.where(Order.fee.in_([Decimal("19.99"), Decimal(5)])),
    "uuid": ORDERS.where(Order.tags.any(Tag.id.in_([UUID(int=1), UUID(int=9)]))),
    "decimal": ORDERS.where(Order.total > Decimal("19.99")),
    "date": ORDERS.where(Order.due.between(date(2026, 1, 1), date(2026, 1, 31))),
    "datetime": ORDERS.where(Order.placed >= datetime(2026, 2, 1, tzinfo=UTC)),
    "percent": ORDERS.where(Order.note.contains("50%s ?", autoescape=True)),
    "modulo": ORDERS.where(Order.id % 2 == 1),
    "text": ORDERS.where(text("note LIKE '%50%o%' OR note = :note OR name = :note").bindparams(note="it's")),
    "json": ORDERS.where(Order.extra[("gift", "wrap")].as_boolean()),
}
if os.environ["DATABASE"].startswith("postgresql"):
    CASES["list"] = ORDERS.where(Order.id == any_(literal([1, 3], ARRAY(Integer))))
    CASES["list_of_dates"] = ORDERS.where(Order.due == any_(literal([date(2026, 1, 31)], ARRAY(Date))))
    CASES["json_contains"] = ORDERS.where(cast(Order.extra, JSONB).contains({"gift": {"wrap": False}}))
BROKEN = {
    "wrong_model": select(Line),
    "columns": select(Order.status),
    "no_select": [],
    "compound": union(ORDERS, ORDERS),
}
