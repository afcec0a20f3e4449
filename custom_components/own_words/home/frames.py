"""The slots and values of the frames that this house uses.

A device command is an action and a target, and a value if the action takes one.
A script has one more slot for each of its fields. An Assist sentence is its text,
and if it is about one device, that target and the name that the text has for it.
"""

from ..engine.frame import Frame
from ..engine.names.meaning import SENTENCE

ACTION = "action"
TARGET = "target"
VALUE = "value"
TEXT = "text"
NAME = "name"
FIELD_PREFIX = "field:"

ON = "on"
OFF = "off"
TOGGLE = "toggle"

MORE = "more"
LESS = "less"

YES = Frame(action="yes")
NO = Frame(action="no")
UNDO = Frame(action="undo")
STOP = Frame(action="stop")
AGAIN = Frame(action="again")
CARER = Frame(action="carer")
WAKE = Frame(action="wake")
"""The name that the person calls the assistant by."""

MEANINGS = {frame[ACTION]: frame for frame in (YES, NO, UNDO, STOP, AGAIN, CARER, WAKE)}
"""What can be taught besides commands to devices."""

_OPPOSITES = {
    frozenset(pair)
    for pair in (
        (ON, OFF),
        (MORE, LESS),
        ("yes", "no"),
        ("open", "close"),
        ("lock", "unlock"),
        ("play", "pause"),
        ("next", "previous"),
        ("mute", "unmute"),
        ("start", "dock"),
        ("start", "pause"),
        ("arm_away", "disarm"),
        ("arm_home", "disarm"),
        ("arm_night", "disarm"),
    )
}


def command(action: str, target: str, value: str | None = None) -> Frame:
    """Return the frame of a device command."""
    slots = {ACTION: action, TARGET: target}
    return Frame(slots if value is None else slots | {VALUE: value})


def sentence(text: str) -> Frame:
    """Return the frame of a sentence that Assist carries out."""
    return Frame({ACTION: SENTENCE, TEXT: text})


def is_sentence(frame: Frame) -> bool:
    """Return whether a frame is for Assist to carry out."""
    return frame.get(ACTION) == SENTENCE


def are_opposite_words(one: str | None, other: str | None) -> bool:
    """Return whether two actions, or two steps, undo each other."""
    return frozenset((one, other)) in _OPPOSITES


def are_opposite(one: Frame, other: Frame) -> bool:
    """Return whether two frames do opposite things to one target."""
    if one.get(TARGET) != other.get(TARGET):
        return False
    slot = VALUE if one.get(ACTION) == other.get(ACTION) else ACTION
    return are_opposite_words(one.get(slot), other.get(slot))


def as_number(value: object) -> float | None:
    """Return a value as a number, if it is one."""
    try:
        return float(str(value))
    except ValueError:
        return None


def direction(earlier: str | None, later: str | None) -> str | None:
    """Return MORE or LESS for a move between two numbers."""
    start, end = as_number(earlier), as_number(later)
    if start is None or end is None or start == end:
        return None
    return MORE if end > start else LESS
