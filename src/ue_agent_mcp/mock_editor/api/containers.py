"""Name, Text, Array, FixedArray, Set and Map. None of them is a subclass of the Python type that it resembles."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, MutableMapping, MutableSequence, MutableSet
from typing import Any, Self

from ..engine.objects import Kind, zero
from .convert import Place, from_python, kind_of_type, own_place, to_python
from .declare import _WrapperBase


class Name(_WrapperBase):
    __slots__ = ("_text",)

    def __init__(self, value: Name | str = "None") -> None:
        self._text: str = from_python(Kind("Name", "Name"), value)

    @classmethod
    def cast(cls, object: Any) -> Name:
        return cls(object)

    def is_none(self) -> bool:
        return self == "None"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Name | str) and self._text.lower() == (str(other) or "None").lower()

    def __hash__(self) -> int:  # not the hash of the equal str, as in the engine
        return hash(("Name", self._text.lower()))

    def __lt__(self, other: Name | str) -> bool:
        return self._text.lower() < str(other).lower()

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f'Name("{self._text}")'


class Text(_WrapperBase):
    __slots__ = ("_text",)

    def __init__(self, value: Text | str = "") -> None:
        self._text: str = from_python(Kind("Text", "Text"), value)

    @classmethod
    def cast(cls, object: Any) -> Text:
        return cls(object)

    def is_empty(self) -> bool:
        return not self._text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text | str) and self._text == str(other)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f'Text("{self._text}")'


class _Placed:
    """A value that lives in a `Place`."""

    __slots__ = ("_kind", "_place")
    _kind: Kind
    _place: Place

    def __copy__(self) -> Self:
        copied: Self = to_python(self._kind, self._place.get())
        return copied

    def copy(self) -> Self:
        return self.__copy__()

    def __eq__(self, other: object) -> bool:
        try:
            theirs = from_python(self._kind, other)
        except TypeError:
            return False
        ours = self._place.get()
        return bool(set(ours) == set(theirs) if self._kind.form in ("Set", "Map") else ours == theirs)


class _Container(_Placed):
    __slots__ = ()

    def _begin(self, *types: type) -> None:
        form, items = self.__class__.__name__, tuple(map(kind_of_type, types))
        self._kind = Kind(form, f"{form}[{', '.join(item.name for item in items)}]", items)
        self._place = own_place(())

    def _item(self, value: object) -> Any:
        return from_python(self._kind.of[0], value)

    def _edit(self, change: Callable[[list[Any]], Any]) -> Any:
        """Changes in place notify nobody: they neither record for undo nor dirty a package."""
        items = list(self._place.get())
        result = change(items)
        self._place.set(tuple(items))
        return result

    def __class_getitem__(cls, item: object) -> type:
        return cls

    def __len__(self) -> int:
        return len(self._place.get())

    def __iter__(self) -> Iterator[Any]:
        return (to_python(self._kind.of[0], item) for item in self._place.get())

    def __repr__(self) -> str:
        return repr(list(self))

    def clear(self) -> None:
        self._place.set(())


class Array(_Container, _WrapperBase):
    """An item that is read from it is a copy."""

    def __init__(self, type: type) -> None:
        self._begin(type)

    @classmethod
    def cast(cls, type: type, obj: Iterable[object]) -> Array:
        made = cls(type)
        made.extend(obj)
        return made

    def __getitem__(self, index: int | slice) -> Any:
        return to_python(self._kind if isinstance(index, slice) else self._kind.of[0], self._place.get()[index])

    def __setitem__(self, index: int, value: object) -> None:
        self._edit(lambda items: items.__setitem__(index, self._item(value)))

    def __delitem__(self, index: int) -> None:
        self.pop(index)

    def __add__(self, other: Iterable[object]) -> Array:
        joined = self.copy()
        joined.extend(other)
        return joined

    def append(self, value: object) -> None:
        self.extend([value])

    def extend(self, values: Iterable[object]) -> None:
        self._edit(lambda items: items.extend(map(self._item, values)))

    def insert(self, index: int, value: object) -> None:
        self._edit(lambda items: items.insert(index, self._item(value)))

    def pop(self, index: int = -1) -> Any:
        return to_python(self._kind.of[0], self._edit(lambda items: items.pop(index)))

    def remove(self, value: object) -> None:
        self.pop(self.index(value))

    def count(self, value: object) -> int:
        return list(self).count(value)

    def index(self, value: object, start: int = 0, stop: int = -1) -> int:
        return list(self).index(value, start, len(self) if stop == -1 else stop)

    def reverse(self) -> None:
        self._edit(list.reverse)

    def sort(self, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
        self._place.set(from_python(self._kind, sorted(self, key=key, reverse=reverse)))

    def resize(self, len: int) -> None:
        self._place.set((*self._place.get(), *[zero(self._kind.of[0])] * len)[:len])


class FixedArray(_Placed, _WrapperBase):
    """A C array. Here it only comes from a property."""

    def __len__(self) -> int:
        return len(self._place.get())

    def __iter__(self) -> Iterator[Any]:
        return (to_python(self._kind.of[0], item) for item in self._place.get())

    def __getitem__(self, index: int) -> Any:
        return to_python(self._kind.of[0], self._place.get()[index])


class Set(_Container, _WrapperBase):
    def __init__(self, type: type) -> None:
        self._begin(type)

    @classmethod
    def cast(cls, type: type, obj: Iterable[object]) -> Set:
        made = cls(type)
        made.update(obj)
        return made

    def add(self, value: object) -> None:
        self.update([value])

    def update(self, *iterables: Iterable[object]) -> None:
        self._place.set(from_python(self._kind, [item for items in (self, *iterables) for item in items]))

    def remove(self, value: object) -> None:
        if self._item(value) not in self._place.get():
            raise KeyError(value)
        self.discard(value)

    def discard(self, value: object) -> None:
        self._place.set(tuple(item for item in self._place.get() if item != self._item(value)))


class Map(_Container, _WrapperBase):
    def __init__(self, key: type, value: type) -> None:
        self._begin(key, value)

    @classmethod
    def cast(cls, key: type, value: type, obj: object) -> Map:
        made = cls(key, value)
        made._place.set(from_python(made._kind, obj))
        return made

    def __iter__(self) -> Iterator[Any]:
        return (to_python(self._kind.of[0], key) for key, _ in self._place.get())

    def __getitem__(self, key: object) -> Any:
        return to_python(self._kind.of[1], dict(self._place.get())[self._item(key)])

    def __setitem__(self, key: object, value: object) -> None:
        pairs = {**dict(self._place.get()), self._item(key): from_python(self._kind.of[1], value)}
        self._place.set(tuple(pairs.items()))

    def __delitem__(self, key: object) -> None:
        pairs = dict(self._place.get())
        del pairs[self._item(key)]
        self._place.set(tuple(pairs.items()))

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {value!r}" for key, value in self.items()) + "}"

    def get(self, key: object, default: object = None) -> Any:
        return self[key] if self._item(key) in dict(self._place.get()) else default

    def keys(self) -> list[Any]:
        return list(self)

    def values(self) -> list[Any]:
        return [self[key] for key in self]

    def items(self) -> list[tuple[Any, Any]]:
        return [(key, self[key]) for key in self]


MutableSequence.register(Array)
MutableSet.register(Set)
MutableMapping.register(Map)
