"""Print the text of the PDF on standard input, within limits of bytes and of characters.

PDFium unpacks a file's streams with no bound of its own, so it gets a process with bounded memory.
"""

import sys
from contextlib import suppress

OWN_BYTES = 1 << 27


def main(most_bytes: int, most_characters: int) -> None:
    import pypdfium2

    with suppress(ImportError, ValueError):  # Not every system can bound memory.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (OWN_BYTES + most_bytes,) * 2)
    try:
        for page in pypdfium2.PdfDocument(sys.stdin.buffer):
            text = page.get_textpage().get_text_range() + "\n"
            page.close()
            sys.stdout.buffer.write(text.encode(errors="replace"))
            if (most_characters := most_characters - len(text)) < 0:
                return
    except pypdfium2.PdfiumError as error:
        print(error, end="", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
