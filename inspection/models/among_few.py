"""A check that nearly every row passes, such as not being in the bin, at almost no cost for each row."""

from typing import Any

from django.db.models import F, Lookup, Q, QuerySet, Subquery


class _AmongFew(Lookup):
    def as_sql(self, compiler: Any, connection: Any) -> Any:
        (own, own_parameters), (few, parameters) = map(compiler.compile, (self.lhs, self.rhs))
        return (
            f"(EXISTS {few} AND {own} IS NOT NULL AND {own} IN {few})",
            (*parameters, *own_parameters, *own_parameters, *parameters),
        )


def among_few(field: str, rows: QuerySet[Any]) -> Q:
    """As `field__in=rows`. The database asks once whether there are any, and if not it looks no row up."""
    return Q(_AmongFew(F(field), Subquery(rows.order_by().values("pk"))))
