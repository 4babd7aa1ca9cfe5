"""Which format a file has: by its ending, else by the format's own marker."""

import codecs
import re
from pathlib import Path

import pyarrow as pa

from ..errors import ParameterError
from .names import compression, ending

ENDINGS = {
    ".npz": "npz",
    ".parquet": "parquet",
    ".graphml": "graphml",
    ".gexf": "gexf",
    ".gml": "gml",
    ".net": "pajek",
    ".pajek": "pajek",
    ".paj": "pajek",
    ".clu": "partition",
    ".mtx": "matrix market",
}
COMMENTS = rb"(?:\s|[#%].*)*+"
MARKERS = {
    "parquet": rb"PAR1[\x00-\x1f]",
    "graphml": rb"(?s)\s*+<.{0,4000}?(?<=[<:])graphml\b",
    "gexf": rb"(?s)\s*+<.{0,4000}?(?<=[<:])gexf\b",
    "gml": COMMENTS + rb'(?:\w++\s++(?:"[^"]*+"|[\d.]++)\s++){0,5}graph\s*+\[',
    "pajek": COMMENTS + rb"(?i:\*(?:network|vertices|partition))\b",
    "matrix market": rb"\s*+%%?(?i:MatrixMarket)",
}
# What we do not read, with the endings and the marker that it is known by.
OTHERS = {
    "a spreadsheet": (".xlsx .xls .xlsm .ods", rb"\xd0\xcf\x11\xe0"),
    "an archive or packed file": (".zip .tar .tgz .7z .rar .xz", rb"(?s)PK\x03\x04|\xfd7zXZ|.{257}ustar[ \x00]"),
    "gzip data, but its name does not end in .gz": ("", rb"\x1f\x8b"),
    "UTF-16 text, not UTF-8": ("", rb"\xff\xfe|\xfe\xff"),
    "JSON": (".json .jsonl .ndjson .cyjs", rb'\s*+(?:\{\s*+"|\[\s*+[\[{]|\[\s*\d+\s*,.*\]\s*\Z)'),
    "XML or HTML, but neither GraphML nor GEXF": (".xml .html .xgmml", rb"(?i)\s*+<(?:\?xml|!doctype|html)"),
    "a Graphviz DOT file": (".dot .gv", COMMENTS + rb'(?:strict\s+)?(?:di)?graph\b[\w" ]*+\s*+\{'),
    "a Git LFS pointer, not the data": ("", rb"version https://git-lfs"),
    "a GDF file": (".gdf", rb"nodedef>"),
    "a UCINET DL file": (".dl", rb"(?i)\s*+dl[\s,]++n\s*="),
    "a Tulip, LEDA or Netdraw file": (".tlp .gw .lgr .vna", rb"(?i)\(tlp |LEDA\.GRAPH|\*node data"),
    "a DIMACS file": (".dimacs .gr .col", rb"(?:c\b.*\n)*+p [a-z]+ \d+ \d+"),
    "an adjacency list": (".adjlist .adj .metis .lgl", rb"#.*\n# GMT "),
    "a graph6 file": (".g6 .s6 .d6", rb">>(?:di)?(?:graph|sparse)6<<"),
    "a Web of Science export of records": (".ciw .isi", rb"FN .*\s+VR |PT\tAU\t"),
    "a list of bibliographic records": (".bib .ris .nbib .enw", rb"\s*+(?:TY  - |PMID- |@\w+\s*\{|#\*.*\s+#@)"),
    "another program's binary data": (
        ".npy .pkl .pickle .gpickle .mat .rds .rdata .rda .h5 .hdf5 .feather .arrow .pt .gt .gephi .sqlite .pdf",
        rb"\x93NUMPY|MATLAB |%PDF-|[^\x00\n]*+\x00",
    ),
}


def format_of(path: Path) -> str:
    """A value of `ENDINGS`, or "text" for a table."""
    if not path.is_file():
        raise ParameterError("it is a folder" if path.is_dir() else "there is no such file")
    if ending(path) in ENDINGS:
        return ENDINGS[ending(path)]
    with pa.input_stream(path, compression(path)) as stream:
        start = stream.read(2**16).removeprefix(codecs.BOM_UTF8)
    for name, marker in MARKERS.items():
        if re.match(marker, start):
            return name
    found = [name for name, (endings, _) in OTHERS.items() if ending(path) in endings.split()]
    for name in found or [name for name, (_, marker) in OTHERS.items() if re.match(marker, start)]:
        raise ParameterError(f"it is {name}; save the graph as a table of edges (CSV in UTF-8), or as GraphML")
    return "text"
