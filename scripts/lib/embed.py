#!/usr/bin/env python3
"""embed.py OUTPUT.c NAME FILE...: defines the C string NAME as the files, one after another."""

import sys
from pathlib import Path

output, name, *files = sys.argv[1:]
text = b"\n".join(Path(file).read_bytes() for file in files) + b"\0"
# Characters, because ISO C promises string literals only up to 4,095 bytes.
rows = (
    "".join(f"'\\x{byte:02x}'," for byte in text[at : at + 12]) for at in range(0, len(text), 12)
)
Path(output).write_text(f"const char {name}[] = {{\n" + "\n".join(rows) + "\n};\n")
