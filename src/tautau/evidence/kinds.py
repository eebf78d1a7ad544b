"""Every kind of artifact."""

from tautau.evidence import media, text

KINDS = text.KINDS | media.KINDS
