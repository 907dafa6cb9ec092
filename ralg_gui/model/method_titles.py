"""A method's title, with the settings that set it apart from the usual or the published ones."""

from solvers.grid import cell_text
from solvers.method import Method
from solvers.ralg.method import RAlgorithm


def published_form(method: Method) -> Method | None:
    """The method with its authors' settings, if it has such."""
    return method.published() if isinstance(method, RAlgorithm) else None


def is_published(method: Method) -> bool:
    """Whether it is nearer to its authors' settings than to ours."""
    published = published_form(method)
    return published is not None and len(_changes(method, published)) < len(_changes(method, type(method)()))


def base_title(method: Method) -> str:
    return f"{method.title} (published)" if is_published(method) else method.title


def method_title(method: Method) -> str:
    """The method, with what sets it apart from the usual one."""
    usual = (is_published(method) and published_form(method)) or type(method)()
    return ", ".join([base_title(method), *_changes(method, usual)])


def setting(method: Method, name: str) -> str:
    value = getattr(method, name)
    if isinstance(value, bool):
        return f"{name} {'on' if value else 'off'}"
    return f"{'α' if name == 'alpha' else name} = {cell_text(value)}"


def _changes(method: Method, base: Method) -> list[str]:
    return [
        setting(method, name) for name in method.parameters() if getattr(method, name) != getattr(base, name)
    ]
