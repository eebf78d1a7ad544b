"""The colours, typefaces and layout that an artifact's `style` stands for."""

from dataclasses import dataclass
from hashlib import sha256

# Each is a dark shade, an accent and a tint.
_PALETTES = (
    ("1F3864", "2F6DB5", "E8EFF8"),
    ("17453B", "23836A", "E6F3EE"),
    ("5A1A2B", "A8324A", "F8EBEE"),
    ("2B2D42", "C2571A", "FBF0E7"),
    ("3B2A66", "6B4FBB", "EFEBF9"),
    ("12404F", "11809B", "E5F3F6"),
    ("2E3338", "55657A", "EEF0F3"),
)
_SANS = ("Source Sans Pro", "Roboto", "Lato")
_SERIF = ("Source Serif Pro", "Libertinus Serif")
# Office files name their fonts without carrying them, so these are the ones that people have.
_OFFICE = (
    ("Calibri", "Calibri"),
    ("Arial", "Arial"),
    ("Arial", "Georgia"),
    ("Calibri", "Cambria"),
    ("Arial", "Times New Roman"),
)


@dataclass(frozen=True)
class Look:
    layout: int  # 0, 1 or 2
    dark: str
    accent: str
    tint: str
    sans: str
    body: str
    office_sans: str
    office_body: str

    @classmethod
    def of(cls, style: int) -> "Look":
        draw = sha256(str(style).encode()).digest()
        sans = _SANS[draw[1] % len(_SANS)]
        body = (*_SERIF, sans, sans)[draw[2] % 4]
        palette, office = _PALETTES[draw[0] % len(_PALETTES)], _OFFICE[draw[3] % len(_OFFICE)]
        return cls(style % 3, *palette, sans, body, *office)
