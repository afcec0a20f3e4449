"""A plain description of a house."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    """An area or a floor."""

    name: str
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Entity:
    """Something that can be spoken to."""

    id: str
    """Opaque. It comes back as a frame's target."""

    domain: str
    names: tuple[str, ...]
    """The name and its aliases."""

    area: str | None = None
    floor: str | None = None
    device_class: str | None = None


@dataclass(frozen=True, slots=True)
class House:
    """Everything that the grammar needs."""

    language: str
    """A tag such as en, pt-BR or de-AT."""

    entities: tuple[Entity, ...] = ()

    areas: tuple[Place, ...] = ()
    """Needed only for aliases and for areas that no entity names."""

    floors: tuple[Place, ...] = ()
    """As areas."""

    sentences: tuple[str, ...] = ()
    """The templates of the user's sentence triggers."""
