"""The houses that the names are measured in. None of them was used for tuning."""

from dataclasses import dataclass
from itertools import count, islice, product

from custom_components.own_words.engine.names.house import Entity, House

type Kind = tuple[str, str, str | None]
"""A domain, a name and a device class."""


@dataclass(frozen=True, slots=True)
class _Plan:
    floors: tuple[str, str]
    areas: tuple[str, ...]
    """The satellite is in the first."""
    spoken_of: tuple[Kind, ...]
    """What the recordings mention."""
    in_every_area: tuple[Kind, ...]
    order: str


def _kinds(table: str) -> tuple[Kind, ...]:
    rows = (row.strip().split(":") for row in table.split(","))
    return tuple((row[0], row[1], next(iter(row[2:]), None)) for row in rows)


_PLANS = {
    "en": _Plan(
        ("Ground Floor", "First Floor"),
        ("Lounge", "Kitchen", "Office", "Guest Room", "Landing", "Utility", "Loft"),
        _kinds(
            """scene:Mood Lighting, script:Party Time, todo:Shopping List,
            lock:Front Door, cover:Garage Door:garage, light:Bed Light,
            light:Standing Light, media_player:TV, sensor:Outdoor Humidity,
            climate:EcoBee, weather:New York"""
        ),
        _kinds(
            """light:wall light, light:pendant, light:downlights, fan:extractor,
            switch:socket, switch:charger, cover:curtain:curtain, cover:shade:shade,
            media_player:stereo, sensor:illuminance, binary_sensor:motion,
            climate:radiator, light:spotlight, switch:dehumidifier"""
        ),
        "{area} {name}",
    ),
    "fr": _Plan(
        ("Rez-de-jardin", "Premier Étage"),
        ("Entrée", "Chambre", "Bureau", "Salon", "Buanderie", "Grenier", "Véranda"),
        _kinds("lock:Porte d'entrée, media_player:Télé, weather:Maison"),
        _kinds(
            """light:Applique, light:Suspension, light:Liseuse, fan:Extracteur,
            switch:Prise, switch:Chargeur, cover:Voilage:curtain,
            cover:Persienne:shutter, media_player:Enceinte, sensor:Humidité,
            binary_sensor:Mouvement, climate:Convecteur, light:Projecteur,
            switch:Diffuseur"""
        ),
        "{name} {area}",
    ),
}

AWKWARD_NAMES = {
    "PM2.5 purifier": "P M two point five purifier",
    "Lamp 2": "lamp two",
    "Lamp 12": "lamp twelve",
    "Lamp 20": "lamp twenty",
    "TV backlight": "T V backlight",
    "Walk-in closet": "walk-in closet",
    "Children's globe": "children's globe",
    "Café sign": "cafay sign",
    "Disco ball 🪩": "disco ball",
    "Jalapeño grow light": "halapeenyo grow light",
    "USB hub": "U S B hub",
    "Salt & pepper lamp": "salt and pepper lamp",
    "Outlet #4": "outlet four",
    "Bonsai (south window)": "bonsai",
    "Sauna_heater": "sauna heater",
    "4K projector": "four K projector",
}
"""As a house writes them, and spelled so that a synthesiser says them properly."""


def satellite_area(language: str) -> str:
    """Return the area that commands are spoken in."""
    return _PLANS[language].areas[0]


def house_of(language: str, size: int) -> House:
    """Return a house with the recordings' devices, filled up with numbered others."""
    plan = _PLANS[language]
    awkward = [("switch", name, None) for name in AWKWARD_NAMES if language == "en"]
    rows = [(kind, plan.areas[0]) for kind in (*plan.spoken_of, *awkward)]
    filler = (
        (
            (domain, f"{plan.order.format(area=area, name=name)} {number or ''}", kind),
            area,
        )
        for number in count()
        for area, (domain, name, kind) in product(plan.areas, plan.in_every_area)
    )
    rows += islice(filler, size - len(rows))
    return House(
        language,
        tuple(
            Entity(
                f"{domain}.{index}",
                domain,
                (name.strip(),),
                area,
                plan.floors[plan.areas.index(area) % 2],
                device_class,
            )
            for index, ((domain, name, device_class), area) in enumerate(rows)
        ),
    )
