"""The houses and sentences that the confidence in names is fitted on."""

from dataclasses import dataclass

from custom_components.own_words.engine.names.house import Entity, House

DIGITS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905


@dataclass(frozen=True, slots=True)
class Material:
    """One language's. Every list is a string of items divided by semicolons."""

    language: str
    commands: int
    """How many to draw."""
    areas: str
    in_most_areas: str
    others: str
    switching: str
    more_commands: str
    """Each is for a domain, or for none."""
    absent: str
    chat: str

    def house(self) -> House:
        """Return the house, which lacks every third device of each area."""
        areas = items(self.areas)
        rows = [
            (kind.format(area=area), area)
            for across, area in enumerate(areas)
            for down, kind in enumerate(items(self.in_most_areas))
            if (across + down) % 3
        ]
        rows += [
            (kind, areas[at % len(areas)]) for at, kind in enumerate(items(self.others))
        ]
        return House(
            self.language,
            tuple(
                Entity(kind, domain, (name,), area)
                for kind, area in rows
                for domain, name in [kind.split(":")]
            ),
        )


def items(listed: str) -> list[str]:
    """Split one of a material's lists."""
    return [item.strip() for item in listed.split(";")]


MATERIALS = (
    Material(
        "en",
        170,
        "Kitchen; Bedroom; Living Room; Hallway; Bathroom; Porch; Nursery; Study",
        """light:{area} ceiling light; light:{area} lamp; fan:{area} fan;
        switch:{area} heater; cover:{area} blinds; media_player:{area} speaker;
        sensor:{area} humidity; switch:{area} plug; climate:{area} thermostat""",
        """light:Desk lamp; light:Reading light; switch:Coffee machine; switch:Kettle;
        media_player:Telly; light:Spot 3; light:Spot 13; light:Spot 5; light:Hue Go;
        light:Maya's night-light; switch:3D printer; switch:Wi-Fi router; fan:Dyson;
        switch:Fish tank; lock:Side gate; lock:Back door; light:LED strip;
        switch:Crêpe maker; switch:Electric blanket; switch:Xbox; switch:Radio;
        light:Christmas tree; sensor:CO2 level; light:Tradfri bulb""",
        """turn on the {name}; turn off the {name}; switch off {name}; {name} off;
        switch the {name} on; please turn on {name}; turn the {name} off""",
        """light:set the {name} brightness to {number}%; light:set the {name} to red;
        light:is the {name} on; cover:open the {name}; cover:close the {name};
        lock:lock the {name}; lock:unlock the {name}; sensor:what is the {name};
        :turn on the lights in the {area}; :turn off the {area} lights; :lights on;
        :start a {number} minute timer; :set a timer for {number} hours; :yes; :no;
        :set the temperature to {number} degrees; :turn off all the lights;
        :pause the music; :next track; :is it raining; :stop the timer; :mute""",
        """desk fan; dishwasher; garden light; Spot 4; Spot 30; Spot 15; oven; toaster;
        washing machine; floor lamp; attic light; bedroom radio; kitchen camera;
        sprinkler; night stand; fish lamp; air conditioner; shed heater; alarm;
        coffee grinder; reading glasses; porch pump; hall radio; bedside light""",
        """don't turn on the kettle; I turned off the radio yesterday; I know; help;
        the kitchen is a mess; call my daughter; turn left at the lights; come here;
        thank you very much; I need a drink of water; is dinner ready; turn it around;
        good morning; who left the desk lamp on; open the box; what a lovely day;
        turn on the; lock him up; set the table for two; tell me a joke; yesterday;
        turn off the radio in an hour or so; the fan is very loud; nobody""",
    ),
    Material(
        "fr",
        25,
        "Cuisine; Cave; Couloir; Garage",
        "light:Plafonnier {area}; fan:Ventilateur {area}; switch:Radiateur {area}",
        "light:Lampe de chevet; switch:Cafetière; media_player:Télévision",
        "allume {name}; éteins {name}; allume le {name}; éteins la {name}",
        """light:règle la luminosité de {name} à {number}%; :quelle heure est-il;
        :mets un minuteur de {number} secondes; :oui; :non""",
        "four; lave-vaisselle; lampe du jardin; arrosage",
        "où sont mes clés; merci beaucoup; il fait beau ce matin; appelle ma fille",
    ),
    Material(
        "de",
        20,
        "Küche; Schlafzimmer; Wohnzimmer; Flur",
        "light:Deckenlampe {area}; fan:Ventilator {area}; switch:Steckdose {area}",
        "light:Stehlampe; switch:Kaffeemaschine; media_player:Fernseher",
        "schalte {name} ein; schalte die {name} aus; mach {name} an",
        """:schalte das Licht im {area} ein; :stelle einen Timer für {number} Minuten;
        :wie spät ist es; :ja; :nein""",
        "Ofen; Spülmaschine; Gartenlampe; Pumpe",
        "wo sind meine Schlüssel; vielen Dank; ruf meine Tochter an",
    ),
    Material(
        "es",
        20,
        "Cocina; Dormitorio; Salón; Pasillo",
        "light:Plafón {area}; fan:Ventilador {area}; switch:Enchufe {area}",
        "light:Lámpara de mesa; switch:Cafetera; media_player:Televisión",
        "enciende {name}; apaga la {name}; enciende la {name}",
        """:enciende las luces del {area}; :pon un temporizador de {number} minutos;
        :qué hora es; :sí; :no""",
        "horno; lavadora; luz del jardín; bomba",
        "dónde están mis llaves; muchas gracias; llama a mi hija",
    ),
)
