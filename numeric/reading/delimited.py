"""Text files: CSV, TSV and tables set out with spaces."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from numeric.reading.columns import Choice
from numeric.reading.grid import first_rows, from_rows
from numeric.reading.layout import Hints, Row, find_layout
from numeric.reading.table import Table

# Below this size, importing Polars takes longer than it saves.
LARGE_BYTES = 2_000_000
_ENCODING_BYTES = 2_000_000
_SNIFFED_LINES = 20
_SNIFFED_CHARACTERS = 1000


@dataclass(frozen=True)
class Text:
    content: bytes
    encoding: str
    delimiter: str
    """A space stands for any run of spaces and tabs."""
    quote: str

    def rows(self, skip: int = 0) -> Iterator[Row]:
        """The rows that are not blank."""
        lines: Iterable[str] = _lines(self.content, self.encoding, skip)
        if self.delimiter == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        reader = csv.reader(
            lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True, strict=True
        )
        line = skip + 1
        try:
            for cells in reader:
                following = skip + reader.line_num + 1
                if following > line + 1 and "".join(cells).count(self.delimiter) >= max(len(cells) - 1, 1):
                    raise csv.Error("it runs over whole rows")
                if cells and (cells[0].strip() or "".join(cells).strip()):
                    if self.delimiter == " " and cells[0] == "#":
                        cells[:2] = [" ".join(cells[:2])]
                    yield Row(line, cells)
                line = following
        except csv.Error as error:
            raise ValueError(
                f"line {line:,} has a quotation mark that is not closed properly: {error}"
            ) from None


def read_text(content: bytes, hints: Hints, choice: Choice) -> Table:
    encoding, skip = _encoding(content), hints.skip or 0
    dialect = (hints.delimiter, '"') if hints.delimiter else _dialect(_lines(content, encoding, skip))
    text = Text(content, encoding, *dialect)
    rows = text.rows(skip)
    first = first_rows(rows)
    layout = find_layout(first, hints, text.delimiter)
    if len(content) > LARGE_BYTES:
        from numeric.reading.bulk import read_in_bulk

        if table := read_in_bulk(text, layout, hints, choice):
            return table
    return from_rows(chain(first, rows), layout, hints, choice)


def _lines(content: bytes, encoding: str, skip: int) -> Iterator[str]:
    codec = "utf_8_sig" if encoding == "utf_8" else encoding
    return islice(io.TextIOWrapper(io.BytesIO(content), codec, errors="replace"), skip, None)


def _encoding(content: bytes) -> str:
    from charset_normalizer import from_bytes

    end = content.find(b"\n", _ENCODING_BYTES)
    sample = content if end < 0 else content[: end + end % 2]  # whole characters, in UTF-16 too
    # A table is not prose. Judged by its look, UTF-8 with a minus sign passes for cp1252, so the judging is
    # cut down to one character, and the first encoding that fits is taken.
    encodings = ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(sample, steps=1, chunk_size=1, threshold=float("inf"), cp_isolation=encodings).best()
    if match is None or "\0" in str(match):
        raise ValueError("the file is not a workbook, Parquet, .npy, or text in UTF-8, UTF-16 or Latin-1")
    return match.encoding


def _dialect(lines: Iterator[str]) -> tuple[str, str]:
    from clevercsv import Sniffer

    head = list(islice((line for line in lines if line.strip() and line[0] != "#"), 5 * _SNIFFED_LINES))
    spread = head[:: 1 + len(head) // _SNIFFED_LINES]
    sample = "\n".join(line.strip("\n ")[:_SNIFFED_CHARACTERS] for line in spread)
    dialect = Sniffer().sniff(sample or "0", delimiters=";\t|, ")
    if dialect is None:
        raise ValueError("it is not clear what separates the cells: say so with --delimiter")
    return dialect.delimiter or ",", dialect.quotechar or '"'
