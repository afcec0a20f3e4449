"""Which languages are covered, and the few words that the intents lack."""

# ruff: noqa: RUF001  other scripts have letters that look like Latin ones

from dataclasses import dataclass

from home_assistant_intents import get_languages


@dataclass(frozen=True, slots=True)
class Language:
    """A language that both Whisper and Home Assistant's sentences have."""

    intents: str
    whisper: str
    yes: str
    no: str
    conjunction: str
    """How an ampersand is read."""


# Yes, no and "and", under Whisper's code for each language.
_WORDS = {
    "af": "ja nee en",
    "ar": "نعم لا و",
    "bg": "да не и",
    "bn": "হ্যাঁ না এবং",
    "ca": "sí no i",
    "cs": "ano ne a",
    "cy": "ie na a",
    "da": "ja nej og",
    "de": "ja nein und",
    "el": "ναι όχι και",
    "en": "yes no and",
    "es": "sí no y",
    "et": "jah ei ja",
    "eu": "bai ez eta",
    "fa": "بله نه و",
    "fi": "kyllä ei ja",
    "fr": "oui non et",
    "gl": "si non e",
    "gu": "હા ના અને",
    "he": "כן לא ו",
    "hi": "हाँ नहीं और",
    "hr": "da ne i",
    "hu": "igen nem és",
    "hy": "այո ոչ և",
    "id": "ya tidak dan",
    "is": "já nei og",
    "it": "sì no e",
    "ja": "はい いいえ と",
    "ka": "კი არა და",
    "kn": "ಹೌದು ಇಲ್ಲ ಮತ್ತು",
    "ko": "네 아니요 그리고",
    "lb": "jo nee an",
    "lt": "taip ne ir",
    "lv": "jā nē un",
    "ml": "അതെ ഇല്ല ഒപ്പം",
    "mn": "тийм үгүй ба",
    "ms": "ya tidak dan",
    "ne": "हो होइन र",
    "nl": "ja nee en",
    "no": "ja nei og",
    "pa": "ਹਾਂ ਨਹੀਂ ਅਤੇ",
    "pl": "tak nie i",
    "pt": "sim não e",
    "ro": "da nu și",
    "ru": "да нет и",
    "sk": "áno nie a",
    "sl": "da ne in",
    "sr": "да не и",
    "sr-Latn": "da ne i",
    "sv": "ja nej och",
    "sw": "ndiyo hapana na",
    "ta": "ஆம் இல்லை மற்றும்",
    "te": "అవును కాదు మరియు",
    "th": "ใช่ ไม่ และ",
    "tr": "evet hayır ve",
    "uk": "так ні і",
    "ur": "ہاں نہیں اور",
    "vi": "có không và",
    "zh": "是 不是 和",
}
_SYNONYMS = {"no": "nb", "iw": "he", "zh": "zh-CN", "zh-hant": "zh-TW"}


def find_language(tag: str) -> Language | None:
    """Match a tag such as en-GB or pt_BR. None means that it is not covered."""
    tag = tag.replace("_", "-").lower()
    known = {name.lower(): name for name in get_languages()} | _SYNONYMS
    while tag and tag not in known:
        tag = tag.rpartition("-")[0]
    if not tag:
        return None
    intents = known[tag]
    whisper = "no" if intents == "nb" else intents.partition("-")[0]
    words = _WORDS.get(intents) or _WORDS.get(whisper)
    return Language(intents, whisper, *words.split()) if words else None
