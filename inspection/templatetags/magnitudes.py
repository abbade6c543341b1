from django import template

register = template.Library()


@register.filter
def magnitude(count: int) -> str:
    for prefix, size in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if count >= 0.9995 * size:
            return f"{count / size:.3g} {prefix}"
    return str(count)
