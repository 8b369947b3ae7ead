"""The part of embedding that is the same in every file format."""

from dataclasses import dataclass

from phototagger.domain.keywords import KeywordPath
from phototagger.xmp import Packet, keywords_in, merge_keywords


@dataclass(frozen=True, slots=True)
class Retagger:
    add: tuple[KeywordPath, ...]
    remove: tuple[KeywordPath, ...]
    iptc_words: tuple[str, ...]

    def apply(self, xmp: bytes | None) -> tuple[bytes, list[str]]:
        """The file's new XMP packet, and the flat words that its IPTC block is to hold."""
        packet = Packet(xmp) if xmp and xmp.strip(b"\0 \r\n") else Packet()
        inherited = keywords_in([packet], self.iptc_words)
        own = set(keywords_in([packet]))
        from_iptc = [path for path in inherited if path not in own]
        # The IPTC block is rewritten from dc:subject, so that gets its words whatever the change.
        merge_keywords(packet, from_iptc, inherited=from_iptc)
        merge_keywords(packet, self.add, self.remove)
        return packet.to_bytes(), packet.items("dc:subject")
